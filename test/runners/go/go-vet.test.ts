import { describe, expect, test } from "vitest";
import { goVet } from "../../../src/evidence/runners/go/go-vet.ts";
import { capture, readings } from "../../support/captures.ts";

describe("go vet", () => {
  const lines = (name) => capture(`go-vet/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["go build ./...", undefined],
    ["go vet -json ./...", undefined],
    ["go vet ./...", { targets: [], filters: [] }],
    ["go vet ./tax", { targets: ["./tax"], filters: [] }],
  ])("matches %s", (command, invocation) => {
    expect(goVet.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", []],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: 'tax/tax.go:5:27: fmt.Printf format %d has arg "x" of wrong type string',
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
          line: "vet: tax/tax.go:5:15: undefined: missing",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(goVet, lines(name))).toEqual(expected);
  });

  test.each([
    ["a test's log", ["    tax_test.go:8: got 1, want 0"], []],
    ["staticcheck's finding", ["tax/tax.go:5:6: func show is unused (U1000)"], []],
    [
      "the last line of type-error",
      lines("type-error").slice(-1),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "vet: tax/tax.go:5:15: undefined: missing",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(goVet, output)).toEqual(expected);
  });
});
