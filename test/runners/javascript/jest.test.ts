import { describe, expect, test } from "vitest";
import { jest } from "../../../src/evidence/runners/javascript/jest.ts";
import { capture, readings } from "../../support/captures.ts";

describe("jest", () => {
  const lines = (name) => capture(`jest/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["jest --listTests", undefined],
    ["jest --watchAll", undefined],
    ["react-scripts build", undefined],
    ["react-scripts test --watchAll=false", { targets: [], filters: [] }],
    ["jest -w 2 --coverageReporters text lcov --env jsdom", { targets: [], filters: [] }],
    ["jest --runInBand cart -t adds", { targets: ["cart"], filters: ["-t adds"] }],
    ["jest --testPathPatterns cart tax --bail", { targets: ["cart", "tax"], filters: [], stopsEarly: true }],
  ])("matches %s", (command, invocation) => {
    expect(jest.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["no-files-allowed", [{ outcome: "empty", basis: "summary", line: "No tests found, exiting with code 0" }]],
    [
      "no-match",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "Test Suites: 1 skipped, 0 of 1 total",
          counts: { passed: 0, groups: 1, skipped: 3 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Tests:       1 skipped, 2 passed, 3 total",
          counts: { groups: 1, passed: 2, skipped: 1 },
          passes: ["./cart.test.js"],
        },
      ],
    ],
    [
      "verbose",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Tests:       1 skipped, 2 passed, 3 total",
          counts: { groups: 1, passed: 2, skipped: 1 },
          passes: ["./cart.test.js"],
        },
      ],
    ],
    [
      "coverage-floor",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'Jest: Coverage for lines (0%) does not meet "global" threshold (90%)',
          counts: { groups: 1, passed: 2, skipped: 1 },
          passes: ["./cart.test.js"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Test Suites: 1 failed, 1 passed, 2 total",
          counts: { groups: 2, passed: 3, failed: 1, skipped: 1 },
          failures: ["./tax.test.js"],
          passes: ["./cart.test.js"],
        },
      ],
    ],
    [
      "import-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Test Suites: 1 failed, 1 passed, 2 total",
          counts: { groups: 2, passed: 2, skipped: 1 },
          failures: ["./tax.test.js"],
          passes: ["./cart.test.js"],
        },
      ],
    ],
    ["no-files", [{ outcome: "empty", basis: "summary", line: "No tests found, exiting with code 1" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(jest, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 5 lines of pass",
      lines("pass").slice(-5),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Tests:       1 skipped, 2 passed, 3 total",
          counts: { groups: 1, passed: 2, skipped: 1 },
        },
      ],
    ],
    [
      "import-error through grep ^Tests:",
      lines("import-error").filter((line) => /^Tests:/.test(line)),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "Tests:       1 skipped, 2 passed, 3 total",
          counts: { passed: 2, skipped: 1 },
        },
      ],
    ],
    [
      "the last 4 lines of fail",
      lines("fail").slice(-4),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Test Suites: 1 failed, 1 passed, 2 total",
          counts: { groups: 2, passed: 3, failed: 1, skipped: 1 },
        },
      ],
    ],
    [
      "the first 3 lines of fail",
      lines("fail").slice(0, 3),
      [{ outcome: "failed", basis: "progress", line: "FAIL ./tax.test.js", failures: ["./tax.test.js"] }],
    ],
    [
      "a package without tests and then one with",
      [...lines("no-files-allowed"), ...lines("pass")],
      [
        { outcome: "empty", basis: "summary", line: "No tests found, exiting with code 0" },
        {
          outcome: "passed",
          basis: "summary",
          line: "Tests:       1 skipped, 2 passed, 3 total",
          counts: { groups: 1, passed: 2, skipped: 1 },
          passes: ["./cart.test.js"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(jest, output)).toEqual(expected);
  });
});
