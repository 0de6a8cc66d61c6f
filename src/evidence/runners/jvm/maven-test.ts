import { outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Reading, Runner } from "../runner.ts";
import {
  FAILED_GOAL,
  FAILURE_FOOTER,
  MAVEN_PROGRAMS,
  mavenCommand,
  SOURCE_ERROR,
  TEST_PLUGIN,
  VERDICT,
} from "./maven.ts";

const RUNS_TESTS = /^(?:test|package|integration-test|verify|install|deploy|surefire:test|failsafe:integration-test)$/;
const FILTERS = ["test", "it.test", "groups", "excludedGroups"];

const TESTS_RUN = /^(?:\[[A-Z]+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(, Time elapsed)?/;
const FAILURE = /^(?:\[ERROR\] )?(\S+) {1,2}(?:-- )?Time elapsed: [\d.,]+ s(?:ec)? {1,2}<<< (?:FAILURE|ERROR)!/;
const NOTHING_RAN = /^\[INFO\] (?:Tests are skipped|No tests to run)\.$/;
const TEST_GOAL = /^\[INFO\] --- (?:maven-)?surefire(?:-plugin)?:/;

function read(lines: readonly string[]): Reading[] {
  const log = new RunLog();
  let verdict: { line: number; passed: boolean } | undefined;
  let goal: { line: number; text: string } | undefined;
  let nothingRan = false;
  for (const [line, text] of lines.entries()) {
    const run = TESTS_RUN.exec(text);
    const failure = FAILURE.exec(text)?.[1] ?? SOURCE_ERROR.exec(text)?.[1];
    const built = VERDICT.exec(text)?.[1];
    if (run) {
      const failed = Number(run[2]) + Number(run[3]);
      const skipped = Number(run[4]);
      const counts = { passed: Number(run[1]) - failed - skipped, failed, skipped };
      // With a time, the line is for one class. Without, it closes a module.
      if (!run[5]) log.close(outcomeOfCounts(counts), line, counts);
      else if (failed) log.failed(line);
      else if (counts.passed) log.passed(line, / in ([\w.$]+)$/.exec(text)?.[1]);
    } else if (failure) log.failed(line, failure);
    else if (built) verdict = { line, passed: built === "SUCCESS" };
    else if (FAILURE_FOOTER.test(text)) verdict ??= { line, passed: false };
    else if (FAILED_GOAL.test(text)) goal = { line, text };
    // Recent versions of Surefire say nothing when there are no tests.
    else if (NOTHING_RAN.test(text) || (TEST_GOAL.test(lines[line - 1] ?? "") && /^\[INFO\] -{72}$/.test(text))) {
      nothingRan = true;
    }
  }

  if (goal) {
    // Another plugin's failure (Checkstyle, packaging) says nothing about the tests.
    const plugin = FAILED_GOAL.exec(goal.text)?.[1] ?? "";
    if (/: No tests (?:matching pattern|were executed)/.test(goal.text)) log.close("empty", goal.line);
    else if (/:(?:compile|testCompile|test-compile)$/.test(plugin)) log.close("failed", goal.line);
    else if (TEST_PLUGIN.test(plugin) && log.last?.outcome !== "failed") log.close("failed", goal.line);
  } else if (verdict && !log.last) {
    if (!verdict.passed || log.failing) log.close("failed", verdict.line);
    else log.close(nothingRan && !lines.some((text) => TESTS_RUN.test(text)) ? "empty" : "passed", verdict.line);
  } else if (verdict && !verdict.passed && log.last?.outcome !== "failed") {
    // Some modules passed, and what stopped the build was cut away.
    log.close("unfinished", verdict.line);
  }
  return log.finish();
}

export const mavenTest: Runner = {
  name: "maven test",
  kind: "tests",
  aliases: ["mvn test", "surefire"],
  languages: ["jvm"],
  compiles: true,
  programs: MAVEN_PROGRAMS,
  match(argv) {
    const command = mavenCommand(argv);
    if (!command?.goals.some((goal) => RUNS_TESTS.test(goal))) return undefined;
    const { properties, invocation } = command;
    if (properties.get("skipTests") === "true" || properties.get("maven.test.skip") === "true") return undefined;
    for (const name of FILTERS) if (properties.has(name)) invocation.filters.push(`-D${name}=${properties.get(name)}`);
    if (properties.get("maven.test.failure.ignore") === "true") invocation.statusIsMeaningless = true;
    return invocation;
  },
  signature:
    /^(?:\[[A-Z]{4,7}\] )?Tests run: \d{1,9}, Failures: \d{1,9}, Errors: \d{1,9}, Skipped: |^\[ERROR\] Failed to execute goal \S{0,60}maven-(?:surefire|failsafe)-/m,
  failureSamples: [
    "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0",
    "[ERROR] CalcTest.adds -- Time elapsed: 0.003 s <<< FAILURE!",
    "[INFO] BUILD FAILURE",
  ],
  read,
};
