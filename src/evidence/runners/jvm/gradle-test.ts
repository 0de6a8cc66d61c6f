import { writtenFlags } from "../arguments.ts";
import { RunLog } from "../run-log.ts";
import type { Counts, Reading, Runner } from "../runner.ts";
import { brokenSource, failedTask, GRADLE_PROGRAMS, gradleCommand, isTestTask, taskName, VERDICT } from "./gradle.ts";

const TASK = /^> Task (:\S+)(?: ([A-Z-]+))?$/;
const RESULT = /^(\S.* > .+) (PASSED|FAILED)$/;
/** Gradle counts tests only when some fail. */
const COMPLETED = /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?$/;
const NO_MATCH = /^ *> No tests found for given includes/;

function runsTests(name: string, excluded: readonly string[]): boolean {
  if (name === "build") return !excluded.includes("test") && !excluded.includes("check");
  return name === "check" ? !excluded.includes("test") : isTestTask(name);
}

/** Reads the lines from `start` up to and including one verdict, or up to the end. */
function readBuild(lines: readonly string[], start: number, end: number): Reading[] {
  const log = new RunLog();
  const seen = { ran: false, idle: false, noMatch: false, otherFailure: false };
  let counts: Required<Pick<Counts, "passed" | "failed" | "skipped">> | undefined;
  for (let line = start; line <= end; line++) {
    const text = lines[line] ?? "";
    const [, task, state] = TASK.exec(text) ?? [];
    const [, name, result] = RESULT.exec(text) ?? [];
    const completed = COMPLETED.exec(text);
    const failed = failedTask(text);
    const source = brokenSource(text);
    if (failed) {
      if (isTestTask(failed) || taskName(failed).startsWith("compile")) log.failed(line);
      else seen.otherFailure = true;
    } else if (task && isTestTask(task)) {
      // UP-TO-DATE and FROM-CACHE count as a run: the same inputs passed before.
      seen[state === "NO-SOURCE" || state === "SKIPPED" ? "idle" : "ran"] = true;
    } else if (completed) {
      const [failures, skipped] = [Number(completed[2]), Number(completed[3] ?? 0)];
      counts ??= { passed: 0, failed: 0, skipped: 0 };
      counts.passed += Number(completed[1]) - failures - skipped;
      counts.failed += failures;
      counts.skipped += skipped;
      if (failures) log.failed(line);
    } else if (result === "PASSED") log.passed(line, name);
    else if (result || source) log.failed(line, name ?? source);
    else if (NO_MATCH.test(text)) seen.noMatch = true;
  }

  const verdict = VERDICT.exec(lines[end] ?? "")?.[1];
  if (seen.noMatch && !counts) log.close("empty", end);
  // With `ignoreFailures`, a build with failing tests is still SUCCESSFUL.
  else if (verdict === "SUCCESSFUL" && !counts?.failed) log.close(seen.idle && !seen.ran ? "empty" : "passed", end);
  // Another task's failure (lint, packaging) says nothing about the tests.
  else if (verdict && (log.failing || !seen.otherFailure)) log.close("failed", end, counts);
  return log.finish();
}

export const gradleTest: Runner = {
  name: "gradle test",
  kind: "tests",
  aliases: ["gradlew test"],
  languages: ["jvm"],
  compiles: true,
  programs: GRADLE_PROGRAMS,
  match(argv) {
    const command = gradleCommand(argv, runsTests);
    if (!command) return undefined;
    const { args, tasks, excluded, invocation } = command;
    invocation.filters = [
      ...writtenFlags(args, ["--tests"]),
      ...excluded.filter(isTestTask).map((task) => `-x ${task}`),
    ];
    const suites = tasks.map(taskName).filter((name) => name !== "test" && isTestTask(name));
    if (suites.length) invocation.variants = [...new Set(suites)];
    if (args.flags.has("--fail-fast")) invocation.stopsEarly = true;
    return invocation;
  },
  signature:
    /^> Task (?::[\w.-]{1,80}){0,8}:(?:test|integrationTest|test\w{1,60}UnitTest)(?: [A-Z-]{1,12})?$|^\d{1,9} tests? completed, \d{1,9} failed/m,
  failureSamples: [
    "CalcTest > adds FAILED",
    "2 tests completed, 1 failed",
    "> Task :test FAILED",
    "BUILD FAILED in 4s",
  ],
  read(lines) {
    const ends = lines.flatMap((text, line) => (VERDICT.test(text) || line === lines.length - 1 ? [line] : []));
    return ends.flatMap((end, index) => readBuild(lines, (ends[index - 1] ?? -1) + 1, end));
  },
};
