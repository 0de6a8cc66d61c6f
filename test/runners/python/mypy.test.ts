import { describe, expect, it } from "vitest";
import { mypy } from "../../../src/evidence/runners/python/mypy.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("mypy", () => {
  it.each([
    ["mypy --version", undefined],
    ["dmypy stop", undefined],
    ["mypy .", { targets: [], filters: [] }],
    ["mypy --strict --python-version 3.12 src", { targets: ["src"], filters: [] }],
    ["mypy -p app", { targets: ["app"], filters: [] }],
    ["dmypy run -- src", { targets: ["src"], filters: [] }],
  ])("matches %s", (command, expected) => {
    expect(mypy.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "mypy/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 error in 1 file (checked 1 source file)",
          counts: { failed: 1, groups: 1 },
          failures: ["app.py"],
        },
      ],
    ],
    ["mypy/no-files", [{ outcome: "empty", basis: "summary", line: "There are no .py[i] files in directory '.'" }]],
    [
      "mypy/no-summary",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: expect.stringContaining("app.py:1:14: error: Incompatible types i"),
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
    [
      "mypy/notes",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Success: no issues found in 1 source file",
          counts: { groups: 1 },
        },
      ],
    ],
    [
      "mypy/pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Success: no issues found in 1 source file",
          counts: { groups: 1 },
        },
      ],
    ],
    [
      "mypy/syntax-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 2 errors in 1 file (errors prevented further checking)",
          counts: { failed: 2 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(mypy, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "mypy/fail",
      "tail 1",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 error in 1 file (checked 1 source file)",
          counts: { failed: 1, groups: 1 },
        },
      ],
    ],
    [
      "mypy/fail",
      "head 1",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: 'app.py:1: error: Incompatible types in assignment (expression has type "str", variable has type "int")  [assignment]',
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(mypy, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    [
      "tsc's count and argparse's complaint",
      ["Found 2 errors in 2 files.", "script.py: error: unrecognized arguments: -x"],
      [],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(mypy, lines)).toEqual(expected);
  });
});
