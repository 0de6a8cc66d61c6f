import { describe, expect, test } from "vitest";
import { googletest } from "../../../src/evidence/runners/c/googletest.ts";
import { capture, readings } from "../../support/captures.ts";

describe("read", () => {
  test.each([
    [
      "brief",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[==========] 2 tests from 1 test suite ran. (0 ms total)",
          failures: ["Calc.Subtracts"],
          counts: { passed: 1 },
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[==========] 2 tests from 1 test suite ran. (0 ms total)",
          failures: ["Calc.Subtracts"],
          passes: ["Calc.Adds"],
          counts: { passed: 1, failed: 1 },
        },
      ],
    ],
    [
      "none",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "[==========] 0 tests from 0 test suites ran. (0 ms total)",
          counts: { passed: 0 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "[==========] 2 tests from 1 test suite ran. (0 ms total)",
          passes: ["Calc.Adds"],
          counts: { passed: 1, skipped: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(googletest, capture(`googletest/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -3",
      (lines) => lines.slice(-4),
      [{ outcome: "failed", basis: "progress", line: "[  FAILED  ] Calc.Subtracts", failures: ["Calc.Subtracts"] }],
    ],
    [
      "fail",
      "grep 'PASSED'",
      (lines) => lines.filter((line) => line.includes("PASSED")),
      [{ outcome: "passed", basis: "progress", line: "[  PASSED  ] 1 test." }],
    ],
    [
      "pass",
      "tail -4",
      (lines) => lines.slice(-5),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "[==========] 2 tests from 1 test suite ran. (0 ms total)",
          counts: { passed: 1, skipped: 1 },
        },
      ],
    ],
    [
      "brief",
      "tail -3",
      (lines) => lines.slice(-4),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[==========] 2 tests from 1 test suite ran. (0 ms total)",
          failures: ["Calc.Subtracts"],
          counts: { passed: 1 },
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(googletest, cut(capture(`googletest/${name}`).lines))).toEqual(expected);
  });

  test.each(["ctest/fail"])("claims nothing in %s", (id) => {
    expect(googletest.read(capture(id).lines)).toEqual([]);
  });
});
