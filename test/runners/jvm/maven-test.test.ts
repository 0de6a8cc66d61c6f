import { describe, expect, test } from "vitest";
import { mavenTest } from "../../../src/evidence/runners/jvm/maven-test.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each([
    "mvn compile",
    "mvn -v",
    "mvn package -DskipTests",
    "mvn install -Dmaven.test.skip=true",
    "mvn -pl test compile",
    "mvn dependency:tree",
  ])("ignores %s", (command) => {
    expect(mavenTest.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["mvn -q -T 4 clean test", { targets: [], filters: [] }],
    ["mvnw verify -DskipTests=false", { targets: [], filters: [] }],
    ["mvn -pl core,api -am test -Dtest=CalcTest#adds", { targets: ["core", "api"], filters: ["-Dtest=CalcTest#adds"] }],
    ["mvn -f api/pom.xml -Pslow test", { targets: [], filters: [], variants: ["-P slow"], directory: "api" }],
    ["mvn test -Dmaven.test.failure.ignore", { targets: [], filters: [], statusIsMeaningless: true }],
  ])("understands %s", (command, invocation) => {
    expect(mavenTest.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "compile-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.13.0:testCompile (default-testCompile) on project calc: Compilation failure",
          failures: ["/project/src/test/java/CalcTest.java"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["CalcTest.subtracts"],
        },
      ],
    ],
    [
      "failure-ignored",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["CalcTest.subtracts"],
        },
      ],
    ],
    [
      "no-match",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: '[ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:3.5.2:test (default-test) on project calc: No tests matching pattern "Nothing" were executed! (Set -Dsurefire.failIfNoSpecifiedTests=false to ignore this error.) -> [Help 1]',
        },
      ],
    ],
    ["no-tests", [{ outcome: "empty", basis: "summary", line: "[INFO] BUILD SUCCESS" }]],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "[WARNING] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1",
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["CalcTest"],
        },
      ],
    ],
    [
      "quiet-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["CalcTest.subtracts"],
        },
      ],
    ],
    ["quiet", []],
    ["skipped", [{ outcome: "empty", basis: "summary", line: "[INFO] BUILD SUCCESS" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(mavenTest, capture(`maven-test/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "pass",
      "tail -7",
      (lines) => lines.slice(-8),
      [{ outcome: "passed", basis: "summary", line: "[INFO] BUILD SUCCESS" }],
    ],
    [
      "fail",
      "tail -3",
      (lines) => lines.slice(-4),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[ERROR] [Help 1] http://cwiki.apache.org/confluence/display/MAVEN/MojoFailureException",
        },
      ],
    ],
    [
      "fail",
      "tail -12",
      (lines) => lines.slice(-13),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:3.5.2:test (default-test) on project calc: There are test failures.",
        },
      ],
    ],
    [
      "fail",
      "grep 'Tests run'",
      (lines) => lines.filter((line) => line.includes("Tests run")),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0",
          counts: { passed: 1, failed: 1, skipped: 0 },
        },
      ],
    ],
    [
      "pass",
      "grep 'Time elapsed'",
      (lines) => lines.filter((line) => line.includes("Time elapsed")),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "[WARNING] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0.199 s -- in CalcTest",
          passes: ["CalcTest"],
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(mavenTest, cut(capture(`maven-test/${name}`).lines))).toEqual(expected);
  });

  test.each(["gradle-test/fail"])("claims nothing in %s", (id) => {
    expect(mavenTest.read(capture(id).lines)).toEqual([]);
  });
});
