import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { brokenSource, failedTask, GRADLE_PROGRAMS, gradleCommand, isTestTask, VERDICT } from "./gradle.ts";

const BUILDS =
  /^(?:build|classes|testClasses|jar|war|(?:boot|shadow)[JW]ar|installDist|(?:assemble|compile|bundle)\w*)$/;

export const gradleBuild: Runner = {
  name: "gradle build",
  kind: "build",
  aliases: ["gradle", "gradlew"],
  languages: ["jvm"],
  compiles: true,
  silentOnSuccess: true,
  programs: GRADLE_PROGRAMS,
  match: (argv) => gradleCommand(argv, (name) => BUILDS.test(name))?.invocation,
  // The verdict alone follows any task, `clean` and `help` too.
  signature: /^> Task (?::[\w.-]{1,80}){0,8}:(?:compile|assemble)\w{0,60}(?: [A-Z-]{1,12})?$/m,
  failureSamples: ["> Task :compileJava FAILED", "/a/A.java:1: error: cannot find symbol", "BUILD FAILED in 2s"],
  read(lines) {
    const log = new RunLog();
    let testsFailed = false;
    lines.forEach((text, line) => {
      const verdict = VERDICT.exec(text)?.[1];
      const task = failedTask(text);
      const source = brokenSource(text);
      if (verdict) {
        if (verdict === "SUCCESSFUL") log.close("passed", line);
        // Code whose tests fail did compile, so that failure is left to the test runner.
        else if (log.failing || !testsFailed) log.close("failed", line);
        testsFailed = false;
      } else if ((task && isTestTask(task)) || text.startsWith("> There were failing tests")) testsFailed = true;
      else if (task || source) log.failed(line, source);
    });
    return log.finish();
  },
};
