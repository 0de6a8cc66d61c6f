import { describe, expect, test } from "vitest";
import { pest } from "../../../src/evidence/runners/php/pest.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["php artisan migrate", "php artisan make:test A", "pest --init", "php vendor/bin/phpunit"])(
    "ignores %s",
    (command) => {
      expect(pest.match(command.split(" "))).toBeUndefined();
    },
  );

  test.each([
    ["pest --parallel --processes 4", { targets: [], filters: [] }],
    ["php artisan test --filter=adds", { targets: [], filters: ["--filter adds"] }],
    ["artisan test tests/Unit --bail", { targets: ["tests/Unit"], filters: [], stopsEarly: true }],
  ])("understands %s", (command, invocation) => {
    expect(pest.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  Tests:    1 failed, 1 passed (2 assertions)",
          counts: { failed: 1, passed: 1, assertions: 2 },
          failures: ["Tests\\CalcTest > it subtracts"],
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "  Tests:    1 skipped, 1 passed (1 assertions)",
          counts: { skipped: 1, passed: 1, assertions: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(pest, capture(`pest/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -3",
      (lines) => lines.slice(-4),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  Tests:    1 failed, 1 passed (2 assertions)",
          counts: { failed: 1, passed: 1, assertions: 2 },
        },
      ],
    ],
    [
      "fail",
      "grep 'FAILED'",
      (lines) => lines.filter((line) => line.includes("FAILED")),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "   FAILED  Tests\\CalcTest > it subtracts",
          failures: ["Tests\\CalcTest > it subtracts"],
        },
      ],
    ],
    ["pass", "head -3", (lines) => lines.slice(0, 3), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(pest, cut(capture(`pest/${name}`).lines))).toEqual(expected);
  });

  test.each(["rspec/fail"])("claims nothing in %s", (id) => {
    expect(pest.read(capture(id).lines)).toEqual([]);
  });
});
