import { describe, expect, test } from "vitest";
import { eslint } from "../../../src/evidence/runners/javascript/eslint.ts";
import { capture, readings } from "../../support/captures.ts";

describe("eslint", () => {
  const lines = (name) => capture(`eslint/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["eslint --print-config a.js", undefined],
    ["next build", undefined],
    ["eslint . --ext .ts,.tsx --max-warnings 0", { targets: [], filters: [] }],
    ["eslint **/*.{js,ts}", { targets: [], filters: [] }],
    ["next lint", { targets: [], filters: [] }],
    ["eslint --fix -f stylish src", { targets: ["src"], filters: [], rewrites: "fixes" }],
  ])("matches %s", (command, invocation) => {
    expect(eslint.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", []],
    [
      "warnings",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "✖ 1 problem (0 errors, 1 warning)",
          counts: { failed: 0, warnings: 1 },
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "✖ 3 problems (2 errors, 1 warning)",
          counts: { failed: 2, warnings: 1 },
          failures: ["/project/c.js", "/project/d.js"],
        },
      ],
    ],
    ["no-config", [{ outcome: "failed", basis: "summary", line: "Oops! Something went wrong! :(" }]],
    [
      "too-many-warnings",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ESLint found too many warnings (maximum: 0).",
          counts: { failed: 0, warnings: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(eslint, lines(name))).toEqual(expected);
  });

  test.each([
    ["the first 3 lines of warnings", lines("warnings").slice(0, 3), []],
    [
      "the first 6 lines of fail",
      lines("fail").slice(0, 6),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "  1:1  error  Unexpected 'debugger' statement  no-debugger",
          failures: ["/project/c.js"],
        },
      ],
    ],
    [
      "the last line of fail",
      lines("fail").slice(-1),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "✖ 3 problems (2 errors, 1 warning)",
          counts: { failed: 2, warnings: 1 },
        },
      ],
    ],
    [
      "the last line of too-many-warnings",
      lines("too-many-warnings").slice(-1),
      [{ outcome: "failed", basis: "summary", line: "ESLint found too many warnings (maximum: 0)." }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(eslint, output)).toEqual(expected);
  });
});
