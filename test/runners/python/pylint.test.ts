import { describe, expect, it } from "vitest";
import { pylint } from "../../../src/evidence/runners/python/pylint.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("pylint", () => {
  it.each([
    ["pylint --list-msgs", undefined],
    ["pylint --disable C0114 -j 4 app", { targets: ["app"], filters: [] }],
    ["pylint -E .", { targets: [], filters: ["-E"] }],
  ])("matches %s", (command, expected) => {
    expect(pylint.match(words(command))).toEqual(expected);
  });

  it.each([
    ["pylint/conventions", []],
    [
      "pylint/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Your code has been rated at 0.00/10 (previous run: 10.00/10, -10.00) -- below fail-under threshold (10)",
          counts: { failed: 1, warnings: 2 },
          failures: ["app.py"],
        },
      ],
    ],
    ["pylint/pass", [{ outcome: "passed", basis: "summary", line: "Your code has been rated at 10.00/10" }]],
    [
      "pylint/syntax-error",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "app.py:1:12: E0001: Parsing failed: 'invalid syntax (app, line 1)' (syntax-error)",
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(pylint, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "pylint/fail",
      "tail 2",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Your code has been rated at 0.00/10 (previous run: 10.00/10, -10.00) -- below fail-under threshold (10)",
        },
      ],
    ],
    [
      "pylint/fail",
      "head 3",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "app.py:3:6: E0602: Undefined variable 'missing' (undefined-variable)",
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(pylint, cut(capture(id).lines, filter))).toEqual(expected);
  });
});
