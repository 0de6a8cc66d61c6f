import { describe, expect, test } from "vitest";
import { nextBuild } from "../../../src/evidence/runners/javascript/next-build.ts";
import { capture, readings } from "../../support/captures.ts";

describe("next build", () => {
  const lines = (name) => capture(`next-build/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["next dev", undefined],
    ["next lint", undefined],
    ["next build --turbopack", { targets: [], filters: [] }],
  ])("matches %s", (command, invocation) => {
    expect(nextBuild.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", [{ outcome: "passed", basis: "summary", line: "Route (app)" }]],
    ["import-error", [{ outcome: "failed", basis: "summary", line: "> Build error occurred" }]],
    [
      "prerender-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'Error occurred prerendering page "/". Read more: https://nextjs.org/docs/messages/prerender-error',
        },
      ],
    ],
    ["type-error", [{ outcome: "failed", basis: "summary", line: "Failed to type check." }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(nextBuild, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last line of pass",
      lines("pass").slice(-1),
      [{ outcome: "passed", basis: "summary", line: "○  (Static)  prerendered as static content" }],
    ],
    ["type-error through grep Compiled", lines("type-error").filter((line) => /Compiled/.test(line)), []],
    [
      "the last 2 lines of type-error",
      lines("type-error").slice(-2),
      [{ outcome: "failed", basis: "summary", line: "Failed to type check." }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(nextBuild, output)).toEqual(expected);
  });
});
