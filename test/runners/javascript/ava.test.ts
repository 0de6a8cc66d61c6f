import { describe, expect, test } from "vitest";
import { ava } from "../../../src/evidence/runners/javascript/ava.ts";
import { capture, readings } from "../../support/captures.ts";

describe("ava", () => {
  const lines = (name) => capture(`ava/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["ava --watch", undefined],
    ["ava reset-cache", undefined],
    ["ava --timeout 2m -c 2", { targets: [], filters: [] }],
    ["ava cart.js -m adds", { targets: ["cart.js"], filters: ["-m adds"] }],
  ])("matches %s", (command, invocation) => {
    expect(ava.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", [{ outcome: "passed", basis: "summary", line: "  1 test passed", counts: { passed: 1, skipped: 1 } }]],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  1 test failed",
          counts: { failed: 1, skipped: 1 },
          failures: ["tax › rounds"],
        },
      ],
    ],
    [
      "import-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  1 uncaught exception",
          counts: { passed: 1, skipped: 1, failed: 1 },
        },
      ],
    ],
    ["no-files", [{ outcome: "empty", basis: "summary", line: "  ✘ Couldn’t find any files to test" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(ava, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 2 lines of pass",
      lines("pass").slice(-2),
      [{ outcome: "passed", basis: "summary", line: "  1 test passed", counts: { passed: 1, skipped: 1 } }],
    ],
    [
      "the last 3 lines of import-error",
      lines("import-error").slice(-3),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  1 uncaught exception",
          counts: { passed: 1, skipped: 1, failed: 1 },
        },
      ],
    ],
    [
      "fail through grep ✘",
      lines("fail").filter((line) => /✘/.test(line)),
      [{ outcome: "failed", basis: "progress", line: "  ✘ [fail]: tax › rounds", failures: ["tax › rounds"] }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(ava, output)).toEqual(expected);
  });
});
