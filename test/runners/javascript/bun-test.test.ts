import { describe, expect, test } from "vitest";
import { bunTest } from "../../../src/evidence/runners/javascript/bun-test.ts";
import { capture, readings } from "../../support/captures.ts";

describe("bun test", () => {
  const lines = (name) => capture(`bun-test/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["bun run test", undefined],
    ["bun --filter web test", undefined],
    ["bun test --watch", undefined],
    ["bun test --timeout 9000 --preload ./setup.ts", { targets: [], filters: [] }],
    ["bun test src/ -t adds --bail", { targets: ["src/"], filters: ["-t adds"], stopsEarly: true }],
  ])("matches %s", (command, invocation) => {
    expect(bunTest.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "agent-pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: " 2 pass",
          counts: { passed: 2, skipped: 1, failed: 0, groups: 1 },
        },
      ],
    ],
    [
      "filtered",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: " 1 pass",
          counts: { passed: 1, deselected: 2, failed: 0, groups: 1 },
          passes: ["adds"],
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: " 2 pass",
          counts: { passed: 2, skipped: 1, failed: 0, groups: 1 },
          passes: ["adds", "removes"],
        },
      ],
    ],
    [
      "v1.1-no-files",
      [{ outcome: "empty", basis: "summary", line: "The following filters did not match any test files:" }],
    ],
    [
      "bail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Bailed out after 1 failure",
          counts: { groups: 1 },
          failures: ["rounds"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: " 1 fail",
          counts: { passed: 3, skipped: 1, failed: 1, groups: 2 },
          failures: ["rounds"],
          passes: ["adds", "removes", "rates"],
        },
      ],
    ],
    [
      "import-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: " 1 fail",
          counts: { passed: 2, skipped: 1, failed: 1, groups: 2 },
          passes: ["adds", "removes"],
        },
      ],
    ],
    ["no-files", [{ outcome: "empty", basis: "summary", line: "No tests found!" }]],
    [
      "no-match",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: 'error: regex "nothing" matched 0 tests. Searched 1 file (skipping 3 tests) [48.00ms]',
        },
      ],
    ],
    [
      "no-such-file",
      [{ outcome: "empty", basis: "summary", line: "The following filters did not match any test files:" }],
    ],
    [
      "v1.1-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: " 1 fail",
          counts: { passed: 3, skipped: 1, failed: 1, groups: 2 },
          failures: ["rounds"],
          passes: ["adds", "removes", "rates"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(bunTest, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 2 lines of pass",
      lines("pass").slice(-2),
      [{ outcome: "passed", basis: "summary", line: " 0 fail", counts: { failed: 0, groups: 1 } }],
    ],
    ["the last line of fail", lines("fail").slice(-1), []],
    [
      "the last 2 lines of import-error",
      lines("import-error").slice(-2),
      [{ outcome: "failed", basis: "summary", line: " 1 error", counts: { groups: 2 } }],
    ],
    [
      "pass through grep  pass$",
      lines("pass").filter((line) => / pass$/.test(line)),
      [{ outcome: "passed", basis: "progress", line: " 2 pass", counts: { passed: 2 } }],
    ],
    [
      "fail through grep fail",
      lines("fail").filter((line) => /fail/.test(line)),
      [{ outcome: "failed", basis: "summary", line: " 1 fail", counts: { failed: 1 }, failures: ["rounds"] }],
    ],
    [
      "the first 6 lines of pass",
      lines("pass").slice(0, 6),
      [{ outcome: "passed", basis: "progress", line: "(pass) adds [0.18ms]", passes: ["adds", "removes"] }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(bunTest, output)).toEqual(expected);
  });
});
