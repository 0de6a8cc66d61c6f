import { describe, expect, it } from "vitest";
import { preCommit } from "../../../src/evidence/runners/general/pre-commit.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "./shell.ts";

describe("pre-commit", () => {
  it.each([
    ["pre-commit install", undefined],
    ["pre-commit autoupdate", undefined],
    ["pre-commit run --all-files", { targets: [], filters: [] }],
    ["prek -a", { targets: [], filters: [] }],
    ["pre-commit run ruff --files a.py b.py -v", { targets: ["a.py", "b.py"], filters: ["ruff"] }],
    ["pre-commit run -c ci.yaml --hook-stage manual", { targets: [], filters: [] }],
  ])("matches %s", (command, expected) => {
    expect(preCommit.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "pre-commit/all-skipped",
      [
        {
          outcome: "empty",
          basis: "progress",
          line: "check json...........................................(no files to check)Skipped",
        },
      ],
    ],
    [
      "pre-commit/fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "spelling.................................................................Failed",
          failures: ["spelling", "fix endings"],
          passes: ["check text"],
        },
      ],
    ],
    [
      "pre-commit/pass",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "check text...............................................................Passed",
          passes: ["check text"],
        },
      ],
    ],
    [
      "pre-commit/prek-all-skipped",
      [
        {
          outcome: "empty",
          basis: "progress",
          line: "check json...........................................(no files to check)Skipped",
        },
      ],
    ],
    [
      "pre-commit/prek-fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "spelling.................................................................Failed",
          failures: ["spelling", "fix endings"],
          passes: ["check text"],
        },
      ],
    ],
    [
      "pre-commit/prek-pass",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "check text...............................................................Passed",
          passes: ["check text"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(preCommit, capture(id).lines)).toEqual(expected);
  });

  it.each([
    ["pre-commit/fail", "tail 3", []],
    [
      "pre-commit/fail",
      "grep Failed",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "spelling.................................................................Failed",
          failures: ["spelling", "fix endings"],
        },
      ],
    ],
    ["pre-commit/fail", "grep exit code", [{ outcome: "failed", basis: "progress", line: "- exit code: 1" }]],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(preCommit, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    [
      "a second run after a hook fixed files",
      ["format.......Failed", "- hook id: format", "- files were modified by this hook", "format.......Passed"],
      [{ outcome: "passed", basis: "progress", line: "format.......Passed", passes: ["format"] }],
    ],
    ["CTest's results", ["1/1 Test #1: add .......   Passed    0.01 sec"], []],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(preCommit, lines)).toEqual(expected);
  });
});
