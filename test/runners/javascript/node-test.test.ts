import { describe, expect, test } from "vitest";
import { nodeTest } from "../../../src/evidence/runners/javascript/node-test.ts";
import { capture, readings } from "../../support/captures.ts";

describe("node:test", () => {
  const lines = (name) => capture(`node-test/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["node server.js", undefined],
    ["node server.js --test", undefined],
    ["node --test --watch", undefined],
    ["node --import tsx --test --test-reporter spec --test-concurrency 1", { targets: [], filters: [] }],
    ["tsx --test test/cart.test.ts", { targets: ["test/cart.test.ts"], filters: [] }],
    ["node --test --test-name-pattern adds", { targets: [], filters: ["--test-name-pattern adds"] }],
  ])("matches %s", (command, invocation) => {
    expect(nodeTest.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "no-files",
      [{ outcome: "empty", basis: "summary", line: "# fail 0", counts: { passed: 0, failed: 0, skipped: 0 } }],
    ],
    [
      "no-match",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "ℹ pass 1",
          counts: { passed: 1, failed: 0, skipped: 0 },
          passes: ["cart.test.mjs"],
        },
      ],
    ],
    [
      "spec-pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "ℹ pass 2",
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["adds", "removes"],
        },
      ],
    ],
    [
      "tap-pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "# pass 2",
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["adds", "removes"],
        },
      ],
    ],
    [
      "todo",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "ℹ pass 1",
          counts: { passed: 1, failed: 0, skipped: 1 },
          passes: ["rates"],
        },
      ],
    ],
    [
      "cancelled",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ℹ cancelled 1",
          counts: { passed: 0, failed: 1, skipped: 0 },
          failures: ["slow"],
        },
      ],
    ],
    [
      "coverage-floor",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ℹ Error: 33.33% line coverage does not meet threshold of 90%.",
          counts: { passed: 1, failed: 0, skipped: 0 },
          passes: ["lib.test.mjs"],
        },
      ],
    ],
    [
      "import-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ℹ fail 1",
          counts: { passed: 0, failed: 1, skipped: 0 },
          failures: ["tax.test.mjs"],
        },
      ],
    ],
    [
      "spec-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ℹ fail 1",
          counts: { passed: 3, failed: 1, skipped: 1 },
          failures: ["rounds"],
          passes: ["adds", "removes", "rates"],
        },
      ],
    ],
    [
      "tap-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "# fail 1",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["rounds"],
          passes: ["rates"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(nodeTest, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 5 lines of tap-pass",
      lines("tap-pass").slice(-5),
      [{ outcome: "passed", basis: "summary", line: "# fail 0", counts: { failed: 0, skipped: 1 } }],
    ],
    ["the last 4 lines of spec-pass", lines("spec-pass").slice(-4), []],
    [
      "tap-fail through grep ^# (pass|fail)",
      lines("tap-fail").filter((line) => /^# (pass|fail)/.test(line)),
      [{ outcome: "failed", basis: "summary", line: "# fail 1", counts: { passed: 1, failed: 1 } }],
    ],
    [
      "spec-pass through grep ℹ pass",
      lines("spec-pass").filter((line) => /ℹ pass/.test(line)),
      [{ outcome: "passed", basis: "progress", line: "ℹ pass 2", counts: { passed: 2 } }],
    ],
    [
      "the first 4 lines of tap-fail",
      lines("tap-fail").slice(0, 4),
      [{ outcome: "failed", basis: "progress", line: "not ok 1 - rounds", failures: ["rounds"] }],
    ],
    ["todo through grep rounds", lines("todo").filter((line) => /rounds/.test(line)), []],
  ])("reads %s", (_, output, expected) => {
    expect(readings(nodeTest, output)).toEqual(expected);
  });
});
