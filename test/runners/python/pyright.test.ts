import { describe, expect, it } from "vitest";
import { pyright } from "../../../src/evidence/runners/python/pyright.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("pyright", () => {
  it.each([
    ["pyright --watch", undefined],
    ["pyright -p pyrightconfig.json --level error", { targets: [], filters: [] }],
    ["basedpyright --threads 4 src/app.py", { targets: ["src/app.py"], filters: [] }],
  ])("matches %s", (command, expected) => {
    expect(pyright.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "pyright/based-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 error, 0 warnings, 0 notes",
          counts: { failed: 1, warnings: 0 },
          failures: ["/project/app.py"],
        },
      ],
    ],
    [
      "pyright/based-pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "0 errors, 0 warnings, 0 notes",
          counts: { failed: 0, warnings: 0 },
        },
      ],
    ],
    [
      "pyright/based-warnings",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "0 errors, 1 warning, 0 notes",
          counts: { failed: 0, warnings: 1 },
        },
      ],
    ],
    [
      "pyright/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 error, 0 warnings, 0 informations",
          counts: { failed: 1, warnings: 0 },
          failures: ["/project/app.py"],
        },
      ],
    ],
    [
      "pyright/json",
      [{ outcome: "failed", basis: "summary", line: '        "errorCount": 1,', counts: { failed: 1, warnings: 0 } }],
    ],
    [
      "pyright/no-files",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "0 errors, 0 warnings, 0 informations",
          counts: { failed: 0, warnings: 0 },
        },
      ],
    ],
    [
      "pyright/pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "0 errors, 0 warnings, 0 informations",
          counts: { failed: 0, warnings: 0 },
        },
      ],
    ],
    [
      "pyright/warnings",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "0 errors, 1 warning, 0 informations",
          counts: { failed: 0, warnings: 1 },
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(pyright, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "pyright/fail",
      "tail 1",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 error, 0 warnings, 0 informations",
          counts: { failed: 1, warnings: 0 },
        },
      ],
    ],
    [
      "pyright/fail",
      "head 2",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: '  /project/app.py:1:14 - error: Type "Literal[\'one\']" is not assignable to declared type "int"',
          counts: { failed: 1 },
          failures: ["/project/app.py"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(pyright, cut(capture(id).lines, filter))).toEqual(expected);
  });
});
