import { describe, expect, test } from "vitest";
import { vitest } from "../../../src/evidence/runners/javascript/vitest.ts";
import { capture, readings } from "../../support/captures.ts";

describe("vitest", () => {
  const lines = (name) => capture(`vitest/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["vitest watch", undefined],
    ["vitest list", undefined],
    ["vitest --watch", undefined],
    ["vitest", { targets: [], filters: [] }],
    ["vitest --watch=false", { targets: [], filters: [] }],
    [
      "vitest run --reporter verbose --maxWorkers 2 --coverage.reporter text --silent passed-only",
      { targets: [], filters: [] },
    ],
    ["vitest run --coverage src/cart.test.ts", { targets: ["src/cart.test.ts"], filters: [] }],
    [
      "vitest run --test-name-pattern adds --bail 1",
      { targets: [], filters: ["--testNamePattern adds"], stopsEarly: true },
    ],
    ["vitest run --changed --root web", { targets: [], filters: ["--changed"], directory: "web" }],
    ["vitest run -c e2e.config.ts", { targets: [], filters: [], variants: ["-c e2e.config.ts"] }],
  ])("matches %s", (command, invocation) => {
    expect(vitest.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "agent-pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "      Tests  2 passed | 1 skipped (3)",
          counts: { groups: 1, passed: 2, skipped: 1 },
        },
      ],
    ],
    [
      "no-match",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: " Test Files  1 skipped (1)",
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
          line: "      Tests  2 passed | 1 skipped (3)",
          counts: { groups: 1, passed: 2, skipped: 1 },
          passes: ["cart.test.js"],
        },
      ],
    ],
    [
      "verbose",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "      Tests  2 passed | 1 skipped (3)",
          counts: { groups: 1, passed: 2, skipped: 1 },
          passes: ["cart.test.js > adds", "cart.test.js > removes"],
        },
      ],
    ],
    [
      "coverage-floor",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ERROR: Coverage for lines (0%) does not meet global threshold (90%)",
          counts: { groups: 1, passed: 2, skipped: 1 },
          passes: ["cart.test.js"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: " Test Files  1 failed | 1 passed (2)",
          counts: { groups: 2, passed: 3, failed: 1, skipped: 1 },
          failures: ["tax.test.js > rounds"],
          passes: ["cart.test.js"],
        },
      ],
    ],
    [
      "import-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: " Test Files  1 failed (1)",
          counts: { groups: 1, passed: 0 },
          failures: ["tax.test.js"],
        },
      ],
    ],
    ["no-files", [{ outcome: "empty", basis: "summary", line: "No test files found, exiting with code 1" }]],
    [
      "unhandled",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "     Errors  1 error",
          counts: { groups: 1, passed: 1, failed: 1 },
          passes: ["tax.test.js"],
        },
      ],
    ],
    [
      "v1-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: " Test Files  1 failed | 1 passed (2)",
          counts: { groups: 2, passed: 3, failed: 1, skipped: 1 },
          failures: ["tax.test.js > rounds"],
          passes: ["cart.test.js"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(vitest, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 4 lines of pass",
      lines("pass").slice(-4),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "      Tests  2 passed | 1 skipped (3)",
          counts: { groups: 1, passed: 2, skipped: 1 },
        },
      ],
    ],
    ["the last 2 lines of pass", lines("pass").slice(-2), []],
    [
      "the last 3 lines of pass",
      lines("pass").slice(-3),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "      Tests  2 passed | 1 skipped (3)",
          counts: { passed: 2, skipped: 1 },
        },
      ],
    ],
    [
      "the last 3 lines of unhandled",
      lines("unhandled").slice(-3),
      [{ outcome: "failed", basis: "summary", line: "     Errors  1 error", counts: { failed: 1 } }],
    ],
    ["the last 3 lines of import-error", lines("import-error").slice(-3), []],
    [
      "the first 8 lines of pass",
      lines("pass").slice(0, 8),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: " ✓ cart.test.js (3 tests | 1 skipped) 9ms",
          passes: ["cart.test.js"],
        },
      ],
    ],
    [
      "the first 6 lines of fail",
      lines("fail").slice(0, 6),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: " ❯ tax.test.js (2 tests | 1 failed) 18ms",
          passes: ["cart.test.js"],
        },
      ],
    ],
    [
      "fail through grep FAIL",
      lines("fail").filter((line) => /FAIL/.test(line)),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: " FAIL  tax.test.js > rounds",
          failures: ["tax.test.js > rounds"],
        },
      ],
    ],
    [
      "two runs",
      [...lines("fail"), ...lines("pass")],
      [
        {
          outcome: "failed",
          basis: "summary",
          line: " Test Files  1 failed | 1 passed (2)",
          counts: { groups: 2, passed: 3, failed: 1, skipped: 1 },
          failures: ["tax.test.js > rounds"],
          passes: ["cart.test.js"],
        },
        {
          outcome: "passed",
          basis: "summary",
          line: "      Tests  2 passed | 1 skipped (3)",
          counts: { groups: 1, passed: 2, skipped: 1 },
          passes: ["cart.test.js"],
        },
      ],
    ],
    [
      "failures recorded after the summary",
      [" Test Files  1 failed (1)", "      Tests  1 failed (1)", " FAIL  |unit| tax.test.js > rounds"],
      [
        {
          outcome: "failed",
          basis: "summary",
          line: " Test Files  1 failed (1)",
          counts: { groups: 1, passed: 0, failed: 1 },
          failures: ["tax.test.js > rounds"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(vitest, output)).toEqual(expected);
  });
});
