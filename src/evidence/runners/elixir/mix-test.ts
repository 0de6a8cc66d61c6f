import type { FlagTable } from "../arguments.ts";
import { outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Counts, Runner } from "../runner.ts";
import { COMPILATION_ERROR, taskInvocation } from "./mix.ts";

const FLAGS: FlagTable = {
  valued: [
    "--only --exclude --include --seed --max-cases --max-failures --max-requires --timeout --formatter --slowest",
    "--slowest-modules --partitions --exit-status --export-coverage --repeat-until-failure --profile-require",
    "--name-pattern -n",
  ].flatMap((words) => words.split(" ")),
  inert: ["--dry-run", "--listen-on-stdin"],
  filters: ["--only", "--exclude", "--failed", "--stale", "--partitions", "--name-pattern", "-n"],
  variants: ["--include", "--cover", "--warnings-as-errors"],
  stopsEarly: ["--max-failures"],
};

const SUMMARY = /^((?:\d+ (?:doctests?|propert(?:y|ies)|tests?|features?), ){1,4})(\d+) failures?((?:,| \().*)?$/;
/** From Elixir 1.20. */
const RESULT =
  /^Result: (?:0 tests|(\d+)(?:\/(\d+))? passed)(?: \([^()]*\))?((?:, \d+ (?:invalid|skipped|excluded))*)$/;
const FAILURE =
  /^ {0,3}\d+\) ((?:test|doctest|property|feature) .+ \([A-Z][\w.]*\)$|[A-Z][\w.]*(?=: failure on setup_all))/;
const NOTHING_RAN = /^(?:There are no tests to run|No stale tests|Paths given to .mix test. did not match)/;
const FAILED_AFTERWARDS = /^(?:Coverage test failed, threshold not met|ERROR! Test suite aborted after successful)/;
const COULD_NOT_START = /^\*\* \(Mix\) Could not start application /;

function countOf(text: string, word: string): number {
  return Number(new RegExp(`\\b(\\d+) ${word}`).exec(text)?.[1] ?? 0);
}

function countsOf(text: string): Counts | undefined {
  const summary = SUMMARY.exec(text);
  const result = RESULT.exec(text);
  if (!summary && !result) return undefined;
  const rest = (summary ?? result)?.[3] ?? "";
  const skipped = countOf(rest, "skipped");
  const deselected = countOf(rest, "excluded");
  const invalid = countOf(rest, "invalid");
  if (!summary) {
    const passed = Number(result?.[1] ?? 0);
    return { passed, failed: Number(result?.[2] ?? passed) - passed + invalid, skipped, deselected };
  }
  const total = (summary[1]?.match(/\d+/g) ?? []).reduce((sum, digits) => sum + Number(digits), 0);
  const failed = Number(summary[2]) + invalid;
  // Excluded tests were part of the total until they moved into brackets.
  const counted = rest.includes("(") || deselected > total ? 0 : deselected;
  return { passed: Math.max(0, total - failed - skipped - counted), failed, skipped, deselected };
}

export const mixTest: Runner = {
  name: "mix test",
  kind: "tests",
  aliases: ["exunit"],
  languages: ["elixir"],
  compiles: true,
  programs: ["mix"],
  match: (argv) => taskInvocation(argv, "test", FLAGS),
  // A bare "3 tests, 0 failures" is also what Bats prints.
  signature:
    /^(?:Running ExUnit with seed|Finished in [\d.]{1,12} seconds \([\d.]{1,12}s (?:async|on load)|\d{1,9} doctests?, )/m,
  failureSamples: ["  1) test adds (CalcTest)", "3 tests, 1 failure"],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const counts = countsOf(text);
      const failure = FAILURE.exec(text)?.[1];
      const broken = COMPILATION_ERROR.exec(text)?.[1];
      if (counts) log.close(outcomeOfCounts(counts), line, counts);
      else if (failure) log.failed(line, failure);
      else if (NOTHING_RAN.test(text)) log.close("empty", line);
      else if (FAILED_AFTERWARDS.test(text)) log.overrule("failed", line);
      else if (broken || (!log.last && COULD_NOT_START.test(text))) {
        log.failed(line, broken);
        log.close("failed", line);
      }
    });
    return log.finish();
  },
};
