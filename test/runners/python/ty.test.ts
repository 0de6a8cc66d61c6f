import { describe, expect, it } from "vitest";
import { ty } from "../../../src/evidence/runners/python/ty.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("ty", () => {
  it.each([
    ["ty server", undefined],
    ["ty check --watch", undefined],
    ["ty check --python .venv", { targets: [], filters: [] }],
    ["ty check --exit-zero src", { targets: ["src"], filters: [], statusIsMeaningless: true }],
  ])("matches %s", (command, expected) => {
    expect(ty.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "ty/concise",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 diagnostic",
          counts: { failed: 1, warnings: 0 },
          failures: ["app.py"],
        },
      ],
    ],
    [
      "ty/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 diagnostic",
          counts: { failed: 1, warnings: 0 },
          failures: ["app.py"],
        },
      ],
    ],
    ["ty/no-files", [{ outcome: "empty", basis: "summary", line: "All checks passed!" }]],
    ["ty/pass", [{ outcome: "passed", basis: "summary", line: "All checks passed!" }]],
    [
      "ty/warnings",
      [{ outcome: "passed", basis: "summary", line: "Found 1 diagnostic", counts: { failed: 0, warnings: 1 } }],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(ty, capture(id).lines)).toEqual(expected);
  });

  it.each([
    ["ty/fail", "tail 3", []],
    [
      "ty/fail",
      "head 2",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: 'error[invalid-assignment]: Object of type `Literal["one"]` is not assignable to `int`',
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(ty, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    ["rustc's errors", ["error[E0308]: mismatched types", " --> src/main.rs:1:1"], []],
    [
      "ruff's pass before its own failure",
      ["All checks passed!", "app.py:1:1: error[unresolved-import] Cannot resolve `x`", "Found 1 diagnostic"],
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 diagnostic",
          counts: { failed: 1, warnings: 0 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(ty, lines)).toEqual(expected);
  });
});
