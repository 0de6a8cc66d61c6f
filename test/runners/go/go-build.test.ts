import { describe, expect, test } from "vitest";
import { goBuild } from "../../../src/evidence/runners/go/go-build.ts";
import { capture, readings } from "../../support/captures.ts";

describe("go build", () => {
  const lines = (name) => capture(`go-build/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["go test ./...", undefined],
    ["go install example.com/tool@latest", undefined],
    ["go build -n ./...", undefined],
    ["go build -o bin/ -ldflags -s ./...", { targets: [], filters: [] }],
    ["go build", { targets: ["."], filters: [] }],
    ["go install -tags e2e ./cmd/shop", { targets: ["./cmd/shop"], filters: [], variants: ["-tags e2e"] }],
  ])("matches %s", (command, invocation) => {
    expect(goBuild.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["cgo-warning", []],
    ["pass", []],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: 'tax/tax.go:3:8: "os" imported and not used',
          counts: { failed: 2 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
    [
      "missing-module",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tax/tax.go:3:8: no required module provides package example.com/other/gone; to add it:",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
    [
      "missing-package",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "stat /project/nope: directory not found",
          counts: { failed: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(goBuild, lines(name))).toEqual(expected);
  });

  test.each([
    ["go vet's finding", ["tax/tax.go:5:27: unreachable code"], []],
    ["an error in a test file", ["tax/tax_test.go:7:31: undefined: missing"], []],
    [
      "the last line of fail",
      lines("fail").slice(-1),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tax/tax.go:5:15: undefined: missing",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(goBuild, output)).toEqual(expected);
  });
});
