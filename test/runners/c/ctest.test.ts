import { describe, expect, test } from "vitest";
import { ctest } from "../../../src/evidence/runners/c/ctest.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["ctest -N", "ctest --version"])("ignores %s", (command) => {
    expect(ctest.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["ctest --test-dir build -j 4 --output-on-failure", { targets: [], filters: [] }],
    ["ctest -R calc -C Release", { targets: [], filters: ["-R calc"], variants: ["-C Release"] }],
    ["ctest --rerun-failed", { targets: [], filters: ["--rerun-failed"] }],
  ])("understands %s", (command, invocation) => {
    expect(ctest.match(command.split(" "))).toEqual(invocation);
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
          line: "50% tests passed, 1 tests failed out of 2",
          counts: { passed: 0, failed: 1, skipped: 1 },
          failures: ["calc"],
        },
      ],
    ],
    ["none", [{ outcome: "empty", basis: "summary", line: "No tests were found!!!" }]],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "100% tests passed, 0 tests failed out of 2",
          counts: { passed: 1, failed: 0, skipped: 1 },
          passes: ["calc"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(ctest, capture(`ctest/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -3",
      (lines) => lines.slice(-4),
      [{ outcome: "failed", basis: "progress", line: "The following tests FAILED:", failures: ["calc"] }],
    ],
    [
      "pass",
      "grep 'tests passed'",
      (lines) => lines.filter((line) => line.includes("tests passed")),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "100% tests passed, 0 tests failed out of 2",
          counts: { passed: 2, failed: 0, skipped: 0 },
        },
      ],
    ],
    [
      "pass",
      "head -4",
      (lines) => lines.slice(0, 4),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "1/3 Test #1: calc .............................   Passed    0.00 sec",
          passes: ["calc"],
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(ctest, cut(capture(`ctest/${name}`).lines))).toEqual(expected);
  });

  test.each(["googletest/fail"])("claims nothing in %s", (id) => {
    expect(ctest.read(capture(id).lines)).toEqual([]);
  });
});
