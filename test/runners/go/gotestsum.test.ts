import { describe, expect, test } from "vitest";
import { gotestsum } from "../../../src/evidence/runners/go/gotestsum.ts";
import { capture, readings } from "../../support/captures.ts";

describe("gotestsum", () => {
  const lines = (name) => capture(`gotestsum/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["gotestsum tool slowest", undefined],
    ["gotestsum --watch", undefined],
    ["gotestsum --format testname --junitfile out/junit.xml", { targets: [], filters: [] }],
    ["gotestsum -- -race ./...", { targets: [], filters: [], variants: ["-race"] }],
    ["gotestsum --packages ./tax -- -run Rate", { targets: ["./tax"], filters: ["-run Rate"] }],
  ])("matches %s", (command, invocation) => {
    expect(gotestsum.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "no-match",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "DONE 0 tests in 1.791s",
          counts: { passed: 0, failed: 0, skipped: 0 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "DONE 4 tests, 1 skipped in 2.698s",
          counts: { passed: 3, failed: 0, skipped: 1 },
        },
      ],
    ],
    ["rerun", []],
    [
      "build-failed",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "DONE 3 tests, 1 skipped, 1 failure, 1 error in 0.328s",
          counts: { passed: 1, failed: 1, skipped: 1 },
          failures: ["tax"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "DONE 6 tests, 1 skipped, 2 failures in 1.631s",
          counts: { passed: 3, failed: 2, skipped: 1 },
          failures: ["tax", "TestRate/zero", "TestRate"],
        },
      ],
    ],
    [
      "testname",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "DONE 6 tests, 1 skipped, 2 failures in 2.004s",
          counts: { passed: 3, failed: 2, skipped: 1 },
          failures: ["TestRate/zero", "TestRate"],
        },
      ],
    ],
    [
      "verbose",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "DONE 3 tests, 2 failures in 0.023s",
          counts: { passed: 1, failed: 2, skipped: 0 },
          failures: ["TestRate/zero", "TestRate"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(gotestsum, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last line of pass",
      lines("pass").slice(-1),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "DONE 4 tests, 1 skipped in 2.698s",
          counts: { passed: 3, failed: 0, skipped: 1 },
        },
      ],
    ],
    [
      "the last 3 lines of fail",
      lines("fail").slice(-3),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "DONE 6 tests, 1 skipped, 2 failures in 1.631s",
          counts: { passed: 3, failed: 2, skipped: 1 },
          failures: ["TestRate"],
        },
      ],
    ],
    [
      "the first 3 lines of fail",
      lines("fail").slice(0, 3),
      [{ outcome: "failed", basis: "progress", line: "✖  tax (74ms)", failures: ["tax"] }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(gotestsum, output)).toEqual(expected);
  });
});
