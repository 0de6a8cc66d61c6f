import { describe, expect, test } from "vitest";
import { oxlint } from "../../../src/evidence/runners/javascript/oxlint.ts";
import { capture, readings } from "../../support/captures.ts";

describe("oxlint", () => {
  const lines = (name) => capture(`oxlint/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["oxlint --rules", undefined],
    ["oxlint -D correctness -c .oxlintrc.json .", { targets: [], filters: [] }],
    ["oxlint --fix src", { targets: ["src"], filters: [], rewrites: "fixes" }],
  ])("matches %s", (command, invocation) => {
    expect(oxlint.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["agent-pass", []],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Found 0 warnings and 0 errors.",
          counts: { failed: 0, warnings: 0 },
        },
      ],
    ],
    [
      "warnings",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Found 1 warning and 0 errors.",
          counts: { failed: 0, warnings: 1 },
        },
      ],
    ],
    [
      "agent-fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "b.js:1:1: error eslint(no-debugger): `debugger` statement is not allowed help: Remove the debugger statement",
          failures: ["b.js"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 0 warnings and 1 error.",
          counts: { failed: 1, warnings: 0 },
        },
      ],
    ],
    [
      "no-files",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "No files found to lint. Please check your paths and ignore patterns.",
        },
      ],
    ],
    [
      "too-many-warnings",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Exceeded maximum number of warnings. Found 1.",
          counts: { failed: 0, warnings: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(oxlint, lines(name))).toEqual(expected);
  });

  test.each([
    ["the first 4 lines of warnings", lines("warnings").slice(0, 4), []],
    [
      "the first 4 lines of fail",
      lines("fail").slice(0, 4),
      [{ outcome: "failed", basis: "progress", line: "  x eslint(no-debugger): `debugger` statement is not allowed" }],
    ],
    [
      "the last 2 lines of warnings",
      lines("warnings").slice(-2),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Found 1 warning and 0 errors.",
          counts: { failed: 0, warnings: 1 },
        },
      ],
    ],
    ["the last line of fail", lines("fail").slice(-1), []],
  ])("reads %s", (_, output, expected) => {
    expect(readings(oxlint, output)).toEqual(expected);
  });
});
