import { describe, expect, test } from "vitest";
import { gradleBuild } from "../../../src/evidence/runners/jvm/gradle-build.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["gradle test", "gradle clean", "gradle build --continuous"])("ignores %s", (command) => {
    expect(gradleBuild.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["gradlew build -x test", { targets: [], filters: [] }],
    ["gradle :app:assembleDebug", { targets: [":app"], filters: [] }],
    ["gradle compileKotlin --console plain", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(gradleBuild.match(command.split(" "))).toEqual(invocation);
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
          line: "BUILD FAILED in 2s",
          failures: ["/project/src/main/java/Calc.java"],
        },
      ],
    ],
    ["pass", [{ outcome: "passed", basis: "summary", line: "BUILD SUCCESSFUL in 1s" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(gradleBuild, capture(`gradle-build/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "pass",
      "tail -3",
      (lines) => lines.slice(-4),
      [{ outcome: "passed", basis: "summary", line: "BUILD SUCCESSFUL in 1s" }],
    ],
    [
      "fail",
      "head -3",
      (lines) => lines.slice(0, 3),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "> Task :compileJava FAILED",
          failures: ["/project/src/main/java/Calc.java"],
        },
      ],
    ],
    [
      "fail",
      "tail -2",
      (lines) => lines.slice(-3),
      [{ outcome: "failed", basis: "summary", line: "BUILD FAILED in 2s" }],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(gradleBuild, cut(capture(`gradle-build/${name}`).lines))).toEqual(expected);
  });

  test.each(["gradle-test/fail"])("claims nothing in %s", (id) => {
    expect(gradleBuild.read(capture(id).lines)).toEqual([]);
  });
});
