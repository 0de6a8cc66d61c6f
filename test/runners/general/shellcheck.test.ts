import { describe, expect, it } from "vitest";
import { shellcheck } from "../../../src/evidence/runners/general/shellcheck.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "./shell.ts";

describe("shellcheck", () => {
  it.each([
    ["shellcheck --version", undefined],
    ["shellcheck -x -S warning -e SC1091 run.sh", { targets: ["run.sh"], filters: [] }],
  ])("matches %s", (command, expected) => {
    expect(shellcheck.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "shellcheck/fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "     ^-- SC2086 (info): Double quote to prevent globbing and word splitting.",
          counts: { failed: 2 },
          failures: ["run.sh"],
        },
      ],
    ],
    [
      "shellcheck/gcc",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "run.sh:2:6: note: Double quote to prevent globbing and word splitting. [SC2086]",
          counts: { failed: 2 },
          failures: ["run.sh"],
        },
      ],
    ],
    ["shellcheck/pass", []],
  ])("reads %s", (id, expected) => {
    expect(readings(shellcheck, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "shellcheck/fail",
      "tail 3",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "  https://www.shellcheck.net/wiki/SC2164 -- Use 'cd ... || exit' or 'cd ... |...",
        },
      ],
    ],
    [
      "shellcheck/fail",
      "head 4",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "     ^-- SC2086 (info): Double quote to prevent globbing and word splitting.",
          counts: { failed: 1 },
          failures: ["run.sh"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(shellcheck, cut(capture(id).lines, filter))).toEqual(expected);
  });
});
