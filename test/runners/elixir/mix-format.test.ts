import { describe, expect, test } from "vitest";
import { mixFormat } from "../../../src/evidence/runners/elixir/mix-format.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["mix test", "mix format --dry-run"])("ignores %s", (command) => {
    expect(mixFormat.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["mix format", { rewrites: "layout", targets: [], filters: [] }],
    ["mix format lib/a.ex", { rewrites: "layout", targets: ["lib/a.ex"], filters: [] }],
    ["mix format --check-formatted --dry-run", { targets: [], filters: [] }],
    ["mix format --migrate", { rewrites: "fixes", targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(mixFormat.match(command.split(" "))).toEqual(invocation);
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
          line: "** (Mix) mix format failed due to --check-formatted.",
          failures: ["/project/lib/calc.ex"],
        },
      ],
    ],
    ["pass", []],
    [
      "syntax-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "mix format failed for file: lib/calc.ex",
          failures: ["lib/calc.ex"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(mixFormat, capture(`mix-format/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "head -2",
      (lines) => lines.slice(0, 2),
      [{ outcome: "failed", basis: "summary", line: "** (Mix) mix format failed due to --check-formatted." }],
    ],
    ["fail", "tail -5", (lines) => lines.slice(-6), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(mixFormat, cut(capture(`mix-format/${name}`).lines))).toEqual(expected);
  });

  test.each(["mix-compile/fail"])("claims nothing in %s", (id) => {
    expect(mixFormat.read(capture(id).lines)).toEqual([]);
  });
});
