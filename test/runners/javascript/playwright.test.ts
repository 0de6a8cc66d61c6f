import { describe, expect, test } from "vitest";
import { playwright } from "../../../src/evidence/runners/javascript/playwright.ts";
import { capture, readings } from "../../support/captures.ts";

describe("Playwright", () => {
  const lines = (name) => capture(`playwright/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["playwright install", undefined],
    ["playwright test --list", undefined],
    ["playwright test --reporter line --workers 2 --trace on", { targets: [], filters: [] }],
    [
      "playwright test cart.spec.ts --project chromium firefox -x",
      { targets: ["cart.spec.ts"], filters: ["--project chromium", "--project firefox"], stopsEarly: true },
    ],
  ])("matches %s", (command, invocation) => {
    expect(playwright.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["all-skipped", [{ outcome: "empty", basis: "summary", line: "  1 skipped", counts: { passed: 0, skipped: 1 } }]],
    [
      "flaky",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "  1 flaky",
          counts: { passed: 2 },
          passes: ["tax.test.js:2:1 › rounds", "tax.test.js:3:1 › rates"],
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "  2 passed (2.3s)",
          counts: { passed: 2, skipped: 1 },
          passes: ["cart.test.js:2:1 › adds", "cart.test.js:3:1 › removes"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  1 failed",
          counts: { passed: 3, failed: 1, skipped: 1 },
          failures: ["tax.test.js:2:1 › rounds"],
          passes: ["cart.test.js:2:1 › adds", "cart.test.js:3:1 › removes", "tax.test.js:3:1 › rates"],
        },
      ],
    ],
    ["import-error", []],
    [
      "line",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  1 failed",
          counts: { passed: 0, failed: 1, skipped: 1 },
          failures: ["tax.test.js:2:1 › rounds"],
        },
      ],
    ],
    ["no-files", [{ outcome: "empty", basis: "summary", line: "Error: No tests found" }]],
    [
      "teardown-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  1 error was not a part of any test, see above for details",
          counts: { passed: 2, skipped: 1 },
          passes: ["cart.test.js:2:1 › adds", "cart.test.js:3:1 › removes"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(playwright, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 3 lines of pass",
      lines("pass").slice(-3),
      [{ outcome: "passed", basis: "summary", line: "  2 passed (2.3s)", counts: { passed: 2, skipped: 1 } }],
    ],
    [
      "the last 2 lines of fail",
      lines("fail").slice(-2),
      [{ outcome: "passed", basis: "progress", line: "  3 passed (3.3s)", counts: { passed: 3, skipped: 1 } }],
    ],
    [
      "the last 4 lines of fail",
      lines("fail").slice(-4),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  1 failed",
          counts: { passed: 3, failed: 1, skipped: 1 },
          failures: ["tax.test.js:2:1 › rounds"],
        },
      ],
    ],
    ["the last 2 lines of flaky", lines("flaky").slice(-2), []],
    ["flaky through grep ✘", lines("flaky").filter((line) => /✘/.test(line)), []],
  ])("reads %s", (_, output, expected) => {
    expect(readings(playwright, output)).toEqual(expected);
  });
});
