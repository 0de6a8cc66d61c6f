import { describe, expect, test } from "vitest";
import { gradleTest } from "../../../src/evidence/runners/jvm/gradle-test.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each([
    "gradle build -x test",
    "gradle assemble",
    "gradle testClasses",
    "gradle compileDebugUnitTest",
    "gradle test --dry-run",
    "gradle help --task test",
  ])("ignores %s", (command) => {
    expect(gradleTest.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["gradlew clean test", { targets: [], filters: [] }],
    ["gradle build", { targets: [], filters: [] }],
    [
      "gradle :app:test --tests CalcTest --fail-fast",
      { targets: [":app"], filters: ["--tests CalcTest"], stopsEarly: true },
    ],
    [
      "gradlew -p android testDebugUnitTest",
      { targets: [], filters: [], directory: "android", variants: ["testDebugUnitTest"] },
    ],
    ["gradle check -x integrationTest", { targets: [], filters: ["-x integrationTest"] }],
  ])("understands %s", (command, invocation) => {
    expect(gradleTest.match(command.split(" "))).toEqual(invocation);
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
          line: "BUILD FAILED in 4s",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["CalcTest > subtracts"],
        },
      ],
    ],
    [
      "failure-ignored",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "BUILD SUCCESSFUL in 4s",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["CalcTest > subtracts"],
          passes: ["CalcTest > adds"],
        },
      ],
    ],
    ["no-match", [{ outcome: "empty", basis: "summary", line: "BUILD FAILED in 2s" }]],
    ["no-source", [{ outcome: "empty", basis: "summary", line: "BUILD SUCCESSFUL in 1s" }]],
    ["pass", [{ outcome: "passed", basis: "summary", line: "BUILD SUCCESSFUL in 5s" }]],
    [
      "quiet-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "BUILD FAILED in 3s",
          counts: { passed: 1, failed: 1, skipped: 0 },
        },
      ],
    ],
    ["quiet", []],
    ["up-to-date", [{ outcome: "passed", basis: "summary", line: "BUILD SUCCESSFUL in 2s" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(gradleTest, capture(`gradle-test/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "pass",
      "tail -3",
      (lines) => lines.slice(-4),
      [{ outcome: "passed", basis: "summary", line: "BUILD SUCCESSFUL in 5s" }],
    ],
    [
      "fail",
      "tail -3",
      (lines) => lines.slice(-4),
      [{ outcome: "failed", basis: "summary", line: "BUILD FAILED in 4s" }],
    ],
    [
      "fail",
      "grep 'FAILED'",
      (lines) => lines.filter((line) => line.includes("FAILED")),
      [{ outcome: "failed", basis: "summary", line: "BUILD FAILED in 4s", failures: ["CalcTest > subtracts"] }],
    ],
    [
      "fail",
      "head -13",
      (lines) => lines.slice(0, 13),
      [{ outcome: "failed", basis: "progress", line: "> Task :test FAILED", failures: ["CalcTest > subtracts"] }],
    ],
    ["pass", "head -7", (lines) => lines.slice(0, 7), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(gradleTest, cut(capture(`gradle-test/${name}`).lines))).toEqual(expected);
  });

  test.each(["maven-test/fail"])("claims nothing in %s", (id) => {
    expect(gradleTest.read(capture(id).lines)).toEqual([]);
  });
});
