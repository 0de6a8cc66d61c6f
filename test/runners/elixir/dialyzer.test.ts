import { describe, expect, test } from "vitest";
import { dialyzer } from "../../../src/evidence/runners/elixir/dialyzer.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["mix dialyzer --plt", "mix compile"])("ignores %s", (command) => {
    expect(dialyzer.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["mix dialyzer --format short", { targets: [], filters: [] }],
    ["mix dialyzer --ignore-exit-status", { targets: [], filters: [], statusIsMeaningless: true }],
  ])("understands %s", (command, invocation) => {
    expect(dialyzer.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "done (warnings were emitted)",
          counts: { failed: 2 },
          failures: ["lib/calc.ex"],
        },
      ],
    ],
    ["ignored", [{ outcome: "passed", basis: "summary", line: "done (passed successfully)", counts: { failed: 0 } }]],
    ["pass", [{ outcome: "passed", basis: "summary", line: "done (passed successfully)", counts: { failed: 0 } }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(dialyzer, capture(`dialyzer/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -2",
      (lines) => lines.slice(-3),
      [{ outcome: "failed", basis: "summary", line: "done (warnings were emitted)" }],
    ],
    [
      "fail",
      "grep '^lib/'",
      (lines) => lines.filter((line) => line.startsWith("lib/")),
      [{ outcome: "failed", basis: "progress", line: "lib/calc.ex:3:no_return", failures: ["lib/calc.ex"] }],
    ],
    [
      "ignored",
      "grep 'Total'",
      (lines) => lines.filter((line) => line.includes("Total")),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Total errors: 2, Skipped: 2, Unnecessary Skips: 0",
          counts: { failed: 0 },
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(dialyzer, cut(capture(`dialyzer/${name}`).lines))).toEqual(expected);
  });

  test.each(["credo/fail"])("claims nothing in %s", (id) => {
    expect(dialyzer.read(capture(id).lines)).toEqual([]);
  });
});
