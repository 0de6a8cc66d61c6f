import { describe, expect, test } from "vitest";
import { mavenBuild } from "../../../src/evidence/runners/jvm/maven-build.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["mvn test", "mvn clean", "mvn --version"])("ignores %s", (command) => {
    expect(mavenBuild.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["mvn -q compile", { targets: [], filters: [] }],
    ["mvnw -pl core package -DskipTests", { targets: ["core"], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(mavenBuild.match(command.split(" "))).toEqual(invocation);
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
          line: "[INFO] BUILD FAILURE",
          failures: ["/project/src/main/java/Calc.java"],
        },
      ],
    ],
    ["pass", [{ outcome: "passed", basis: "summary", line: "[INFO] BUILD SUCCESS" }]],
    [
      "quiet-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.13.0:compile (default-compile) on project calc: Compilation failure",
          failures: ["/project/src/main/java/Calc.java"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(mavenBuild, capture(`maven-build/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "pass",
      "tail -6",
      (lines) => lines.slice(-7),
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
      "grep 'BUILD'",
      (lines) => lines.filter((line) => line.includes("BUILD")),
      [{ outcome: "failed", basis: "summary", line: "[INFO] BUILD FAILURE" }],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(mavenBuild, cut(capture(`maven-build/${name}`).lines))).toEqual(expected);
  });

  test.each(["maven-test/fail"])("claims nothing in %s", (id) => {
    expect(mavenBuild.read(capture(id).lines)).toEqual([]);
  });
});
