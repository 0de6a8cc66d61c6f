import { describe, expect, test } from "vitest";
import { mocha } from "../../../src/evidence/runners/javascript/mocha.ts";
import { capture, readings } from "../../support/captures.ts";

describe("mocha", () => {
  const lines = (name) => capture(`mocha/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["mocha --watch", undefined],
    ["mocha --dry-run", undefined],
    ["mocha -r ts-node/register --timeout 5s -R dot", { targets: [], filters: [] }],
    ["mocha test/cart.js -g adds -b", { targets: ["test/cart.js"], filters: ["-g adds"], stopsEarly: true }],
  ])("matches %s", (command, invocation) => {
    expect(mocha.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["no-match", [{ outcome: "empty", basis: "summary", line: "  0 passing (9ms)", counts: { passed: 0 } }]],
    ["pass", [{ outcome: "passed", basis: "summary", line: "  2 passing (8ms)", counts: { passed: 2, skipped: 1 } }]],
    [
      "dot",
      [{ outcome: "failed", basis: "summary", line: "  1 failing", counts: { passed: 3, skipped: 1, failed: 1 } }],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  1 failing",
          counts: { passed: 3, skipped: 1, failed: 1 },
          failures: ["rounds"],
        },
      ],
    ],
    [
      "import-error",
      [{ outcome: "failed", basis: "summary", line: " Exception during run: Error: Cannot find module './gone'" }],
    ],
    ["no-files", [{ outcome: "empty", basis: "summary", line: 'Error: No test files found: "test"' }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(mocha, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 3 lines of pass",
      lines("pass").slice(-3),
      [{ outcome: "passed", basis: "summary", line: "  2 passing (8ms)", counts: { passed: 2, skipped: 1 } }],
    ],
    [
      "fail through grep passing",
      lines("fail").filter((line) => /passing/.test(line)),
      [{ outcome: "passed", basis: "progress", line: "  3 passing (11ms)", counts: { passed: 3 } }],
    ],
    [
      "fail through grep passing|failing",
      lines("fail").filter((line) => /passing|failing/.test(line)),
      [{ outcome: "failed", basis: "summary", line: "  1 failing", counts: { passed: 3, failed: 1 } }],
    ],
    ["the first 7 lines of fail", lines("fail").slice(0, 7), []],
  ])("reads %s", (_, output, expected) => {
    expect(readings(mocha, output)).toEqual(expected);
  });
});
