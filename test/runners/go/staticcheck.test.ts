import { describe, expect, test } from "vitest";
import { staticcheck } from "../../../src/evidence/runners/go/staticcheck.ts";
import { capture, readings } from "../../support/captures.ts";

describe("staticcheck", () => {
  const lines = (name) => capture(`staticcheck/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["staticcheck -explain SA1000", undefined],
    ["staticcheck -f text -checks all ./...", { targets: [], filters: [] }],
    ["staticcheck", { targets: ["."], filters: [] }],
    ["staticcheck -checks U1000 ./tax", { targets: ["./tax"], filters: ["-checks U1000"] }],
  ])("matches %s", (command, invocation) => {
    expect(staticcheck.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", []],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tax/tax.go:5:6: func show is unused (U1000)",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
    [
      "type-error",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tax/tax.go:3:15: undefined: missing (compile)",
          counts: { failed: 2 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(staticcheck, lines(name))).toEqual(expected);
  });

  test.each([
    ["golangci-lint's finding", ["tax/tax.go:5:6: func show is unused (unused)"], []],
    [
      "the last line of type-error",
      lines("type-error").slice(-1),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tax/tax.go:3:15: undefined: missing (compile)",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(staticcheck, output)).toEqual(expected);
  });
});
