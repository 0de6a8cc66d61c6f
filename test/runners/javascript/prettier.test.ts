import { describe, expect, test } from "vitest";
import { prettier } from "../../../src/evidence/runners/javascript/prettier.ts";
import { capture, readings } from "../../support/captures.ts";

describe("prettier", () => {
  const lines = (name) => capture(`prettier/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["prettier a.js", undefined],
    ["prettier --check --log-level warn . !dist", { targets: [], filters: [] }],
    ["prettier -l src", { targets: ["src"], filters: [] }],
    ["prettier --write a.js", { targets: ["a.js"], filters: [], rewrites: "layout" }],
  ])("matches %s", (command, invocation) => {
    expect(prettier.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "check-write",
      [{ outcome: "passed", basis: "summary", line: "[warn] Code style issues fixed in the above file." }],
    ],
    ["pass", [{ outcome: "passed", basis: "summary", line: "All matched files use Prettier code style!" }]],
    ["write", []],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[warn] Code style issues found in the above file. Run Prettier with --write to fix.",
          failures: ["b.js"],
        },
      ],
    ],
    ["list", []],
    [
      "no-files",
      [{ outcome: "failed", basis: "summary", line: '[error] No files matching the pattern were found: "nope.js".' }],
    ],
    [
      "syntax-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[error] b.js: SyntaxError: Unexpected token (1:7)",
          failures: ["b.js"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(prettier, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last line of pass",
      lines("pass").slice(-1),
      [{ outcome: "passed", basis: "summary", line: "All matched files use Prettier code style!" }],
    ],
    [
      "the last line of fail",
      lines("fail").slice(-1),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[warn] Code style issues found in the above file. Run Prettier with --write to fix.",
        },
      ],
    ],
    [
      "the first 2 lines of fail",
      lines("fail").slice(0, 2),
      [{ outcome: "failed", basis: "progress", line: "[warn] b.js", failures: ["b.js"] }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(prettier, output)).toEqual(expected);
  });
});
