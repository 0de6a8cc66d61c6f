import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import {
  FAILED_GOAL,
  FAILURE_FOOTER,
  MAVEN_PROGRAMS,
  mavenCommand,
  SOURCE_ERROR,
  TEST_PLUGIN,
  VERDICT,
} from "./maven.ts";

const BUILDS = /^(?:compile|test-compile|package|verify|install|deploy|compiler:compile)$/;
const TESTS_FAILED =
  /^\[ERROR\] (?:Tests run: |(?:See|Please refer to) .*(?:surefire-reports|failsafe-reports|dump files))/;

export const mavenBuild: Runner = {
  name: "maven build",
  kind: "build",
  aliases: ["maven", "mvn"],
  languages: ["jvm"],
  compiles: true,
  silentOnSuccess: true,
  programs: MAVEN_PROGRAMS,
  match(argv) {
    const command = mavenCommand(argv);
    return command?.goals.some((goal) => BUILDS.test(goal)) ? command.invocation : undefined;
  },
  signature: /^\[INFO\] BUILD (?:SUCCESS|FAILURE)$|^\[ERROR\] COMPILATION ERROR/m,
  failureSamples: ["[INFO] BUILD FAILURE", "[ERROR] COMPILATION ERROR :", "[ERROR] /a/A.java:[1,5] cannot find symbol"],
  read(lines) {
    // Code whose tests fail did compile, so that failure is left to the test runner.
    const testsFailed = lines.some(
      (text) => TESTS_FAILED.test(text) || TEST_PLUGIN.test(FAILED_GOAL.exec(text)?.[1] ?? ""),
    );
    const log = new RunLog();
    lines.forEach((text, line) => {
      const verdict = VERDICT.exec(text)?.[1];
      const file = SOURCE_ERROR.exec(text)?.[1];
      const failedAgain = log.last?.outcome === "failed" && !verdict;
      if (verdict === "SUCCESS") log.close("passed", line);
      else if (file) log.recap(line, file);
      else if ((verdict || FAILED_GOAL.test(text) || FAILURE_FOOTER.test(text)) && !testsFailed && !failedAgain) {
        log.close("failed", line);
      }
    });
    return log.finish();
  },
};
