import { describe, expect, test } from "vitest";
import { phpunit } from "../../../src/evidence/runners/php/phpunit.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["phpunit --list-tests", "php artisan test", "php -l a.php"])("ignores %s", (command) => {
    expect(phpunit.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["phpunit -c phpunit.xml tests/", { targets: [], filters: [] }],
    [
      "php -d memory_limit=1G vendor/bin/phpunit --filter adds tests/ATest.php",
      { targets: ["tests/ATest.php"], filters: ["--filter adds"] },
    ],
    ["phpunit --stop-on-failure", { targets: [], filters: [], stopsEarly: true }],
  ])("understands %s", (command, invocation) => {
    expect(phpunit.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Tests: 2, Assertions: 1, Errors: 1.",
          counts: { passed: 1, failed: 1, skipped: 0, assertions: 1 },
          failures: ["CalcTest::testRaises"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Tests: 2, Assertions: 2, Failures: 1.",
          counts: { passed: 1, failed: 1, skipped: 0, assertions: 2 },
          failures: ["CalcTest::testSubtracts"],
        },
      ],
    ],
    ["none", [{ outcome: "empty", basis: "summary", line: "No tests executed!" }]],
    [
      "parse-error",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: 'PHP Fatal error:  Uncaught ParseError: syntax error, unexpected token "(" in /project/tests/CalcTest.php:4',
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "OK (1 test, 1 assertion)",
          counts: { passed: 1, failed: 0, skipped: 0, assertions: 1 },
        },
      ],
    ],
    [
      "skipped",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Tests: 3, Assertions: 1, Skipped: 1, Risky: 1.",
          counts: { passed: 2, failed: 0, skipped: 1, assertions: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(phpunit, capture(`phpunit/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Tests: 2, Assertions: 2, Failures: 1.",
          counts: { passed: 1, failed: 1, skipped: 0, assertions: 2 },
        },
      ],
    ],
    [
      "fail",
      "grep 'FAILURES'",
      (lines) => lines.filter((line) => line.includes("FAILURES")),
      [{ outcome: "failed", basis: "progress", line: "FAILURES!" }],
    ],
    ["skipped", "head -10", (lines) => lines.slice(0, 10), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(phpunit, cut(capture(`phpunit/${name}`).lines))).toEqual(expected);
  });

  test.each(["pest/fail"])("claims nothing in %s", (id) => {
    expect(phpunit.read(capture(id).lines)).toEqual([]);
  });
});
