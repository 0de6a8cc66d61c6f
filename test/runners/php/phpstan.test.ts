import { describe, expect, test } from "vitest";
import { phpstan } from "../../../src/evidence/runners/php/phpstan.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["phpstan clear-result-cache", "phpstan analyse --generate-baseline", "php a.php"])(
    "ignores %s",
    (command) => {
      expect(phpstan.match(command.split(" "))).toBeUndefined();
    },
  );

  test.each([
    ["phpstan", { targets: [], filters: [] }],
    [
      "php vendor/bin/phpstan analyse --memory-limit 1G -l 8 src",
      { targets: ["src"], filters: [], variants: ["-l 8"] },
    ],
  ])("understands %s", (command, invocation) => {
    expect(phpstan.match(command.split(" "))).toEqual(invocation);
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
          line: " [ERROR] Found 1 error",
          counts: { failed: 1 },
          failures: ["Calc.php"],
        },
      ],
    ],
    ["pass", [{ outcome: "passed", basis: "summary", line: " [OK] No errors" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(phpstan, capture(`phpstan/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -2",
      (lines) => lines.slice(-3),
      [{ outcome: "failed", basis: "summary", line: " [ERROR] Found 1 error", counts: { failed: 1 } }],
    ],
    [
      "fail",
      "head -5",
      (lines) => lines.slice(0, 5),
      [{ outcome: "failed", basis: "progress", line: "  Line   Calc.php", failures: ["Calc.php"] }],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(phpstan, cut(capture(`phpstan/${name}`).lines))).toEqual(expected);
  });

  test.each(["maven-build/fail"])("claims nothing in %s", (id) => {
    expect(phpstan.read(capture(id).lines)).toEqual([]);
  });
});
