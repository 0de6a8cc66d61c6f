import { describe, expect, test } from "vitest";
import { mixTest } from "../../../src/evidence/runners/elixir/mix-test.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["mix deps.get", "mix help test", "mix test.watch", "mix test --dry-run"])("ignores %s", (command) => {
    expect(mixTest.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["mix test", { targets: [], filters: [] }],
    ["mix test --seed 0 --max-failures 1", { targets: [], filters: [], stopsEarly: true }],
    ["mix test test/a_test.exs:4 --only slow", { targets: ["test/a_test.exs:4"], filters: ["--only slow"] }],
    ["mix test --failed", { targets: [], filters: ["--failed"] }],
    ["mix do compile --force + test test/a_test.exs", { targets: ["test/a_test.exs"], filters: [] }],
    ["mix do compile, test", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(mixTest.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "compile-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "== Compilation error in file test/calc_test.exs ==",
          failures: ["test/calc_test.exs"],
        },
      ],
    ],
    [
      "coverage-floor",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Coverage test failed, threshold not met:",
          counts: { passed: 3, failed: 0, skipped: 1, deselected: 0 },
        },
      ],
    ],
    [
      "excluded",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "1 doctest, 2 tests, 0 failures, 1 skipped (1 excluded)",
          counts: { passed: 2, failed: 0, skipped: 1, deselected: 1 },
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 doctest, 2 tests, 1 failure",
          counts: { passed: 2, failed: 1, skipped: 0, deselected: 0 },
          failures: ["test subtracts (CalcTest)"],
        },
      ],
    ],
    [
      "invalid",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 doctest, 1 test, 0 failures, 2 invalid",
          counts: { passed: 0, failed: 2, skipped: 0, deselected: 0 },
          failures: ["CalcTest"],
        },
      ],
    ],
    [
      "line",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "1 test, 0 failures (3 excluded)",
          counts: { passed: 1, failed: 0, skipped: 0, deselected: 3 },
        },
      ],
    ],
    [
      "max-failures",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 doctest, 1 test, 1 failure",
          counts: { passed: 1, failed: 1, skipped: 0, deselected: 0 },
          failures: ["test subtracts (CalcTest)"],
        },
      ],
    ],
    [
      "no-path",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: 'Paths given to "mix test" did not match any directory/file: test/none_test.exs',
        },
      ],
    ],
    ["no-tests", [{ outcome: "empty", basis: "summary", line: "There are no tests to run" }]],
    ["none-failed", [{ outcome: "empty", basis: "summary", line: "There are no tests to run" }]],
    [
      "older-all-excluded",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "2 tests, 0 failures, 2 excluded",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 2 },
        },
      ],
    ],
    [
      "older-excluded",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "2 tests, 0 failures, 1 excluded",
          counts: { passed: 1, failed: 0, skipped: 0, deselected: 1 },
        },
      ],
    ],
    [
      "only-none",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "0 tests, 0 failures (4 excluded)",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 4 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "1 doctest, 3 tests, 0 failures, 1 skipped",
          counts: { passed: 3, failed: 0, skipped: 1, deselected: 0 },
        },
      ],
    ],
    [
      "result-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Result: 1/2 passed",
          counts: { passed: 1, failed: 1, skipped: 0, deselected: 0 },
          failures: ["test subtracts (CalcTest)"],
        },
      ],
    ],
    [
      "result-pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Result: 3 passed (1 doctest, 2 tests), 1 skipped",
          counts: { passed: 3, failed: 0, skipped: 1, deselected: 0 },
        },
      ],
    ],
    [
      "trace",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "1 doctest, 3 tests, 0 failures, 1 skipped",
          counts: { passed: 3, failed: 0, skipped: 1, deselected: 0 },
        },
      ],
    ],
    [
      "warnings-as-errors",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ERROR! Test suite aborted after successful execution due to warnings while using the --warnings-as-errors option",
          counts: { passed: 3, failed: 0, skipped: 0, deselected: 0 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(mixTest, capture(`mix-test/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "pass",
      "tail -2",
      (lines) => lines.slice(-3),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "1 doctest, 3 tests, 0 failures, 1 skipped",
          counts: { passed: 3, failed: 0, skipped: 1, deselected: 0 },
        },
      ],
    ],
    [
      "fail",
      "head -5",
      (lines) => lines.slice(0, 5),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "  1) test subtracts (CalcTest)",
          failures: ["test subtracts (CalcTest)"],
        },
      ],
    ],
    [
      "fail",
      "grep 'failure'",
      (lines) => lines.filter((line) => line.includes("failure")),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 doctest, 2 tests, 1 failure",
          counts: { passed: 2, failed: 1, skipped: 0, deselected: 0 },
        },
      ],
    ],
    ["pass", "head -5", (lines) => lines.slice(0, 5), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(mixTest, cut(capture(`mix-test/${name}`).lines))).toEqual(expected);
  });

  test.each(["rspec/fail", "minitest/fail"])("claims nothing in %s", (id) => {
    expect(mixTest.read(capture(id).lines)).toEqual([]);
  });
});
