import { outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Counts, Runner } from "../runner.ts";
import { BUILD_ERROR, dotnetInvocation } from "./dotnet.ts";

const FILTERS = "--filter --filter-class --filter-method --filter-namespace --filter-trait --treenode-filter".split(
  " ",
);
const VALUED = [
  "-l --logger -s --settings -d --diag -e --environment --collect --results-directory --test-adapter-path",
  "--blame-hang-timeout --blame-hang-dump-type --blame-crash-dump-type --timeout --minimum-expected-tests",
  "--coverage-output --coverage-output-format --report-trx-filename --max-parallel-test-modules",
].flatMap((words) => words.split(" "));
const FLAGS = { valued: [...VALUED, ...FILTERS], inert: ["-t", "--list-tests"], filters: FILTERS };

/** In every language: a verdict and "!", then the failed, passed, skipped and total tests, then a duration. */
const SUMMARY =
  /^[^\d!]{1,30}![^\d]{1,40}(\d+)[^\d]{2,40}(\d+)[^\d]{2,40}(\d+)[^\d]{2,40}(\d+)[^\d]{2,40}.* - \S+\.(?:dll|exe)\b/;
const TERMINAL_SUMMARY = /^Test summary: total: \d+[,;] failed: (\d+)[,;] succeeded: (\d+)[,;] skipped: (\d+)/;
/** The detailed console logger and Microsoft.Testing.Platform put the counts on the lines below. */
const HEADING = /^(?:Test Run (Successful|Failed)\.$|Test run summary: (Passed|Failed|Zero tests ran))/;
const COUNT = /^ +(passed|succeeded|failed|skipped): (\d+)$/i;
const RESULT = /^ {2}(Passed|Failed) (\S.*) \[(?:< )?\d[\w ]*\]$/;
const NOTHING_RAN = /^No test (?:is available in|matches the given testcase filter) /;

function summaryCounts(text: string): Counts | undefined {
  const found = SUMMARY.exec(text) ?? TERMINAL_SUMMARY.exec(text);
  return found ? { passed: Number(found[2]), failed: Number(found[1]), skipped: Number(found[3]) } : undefined;
}

function countsBelow(lines: readonly string[]): Counts | undefined {
  const counts: Counts = {};
  for (const text of lines) {
    if (HEADING.test(text)) break;
    const [, word, digits] = COUNT.exec(text.toLowerCase()) ?? [];
    if (word) counts[word === "failed" || word === "skipped" ? word : "passed"] = Number(digits);
  }
  return Object.keys(counts).length ? counts : undefined;
}

/** Gives one reading for each test assembly. */
export const dotnetTest: Runner = {
  name: "dotnet test",
  kind: "tests",
  aliases: ["xunit", "nunit", "mstest"],
  languages: ["dotnet"],
  compiles: true,
  summarisesParts: true,
  programs: ["dotnet"],
  match(argv) {
    if (argv[1] !== "test") return undefined;
    // Run settings follow `--`.
    return dotnetInvocation(argv.slice(2, argv.includes("--") ? argv.indexOf("--") : undefined), FLAGS);
  },
  signature:
    /^[^\d!\n]{1,30}!(?:[^\d\n]{1,40}\d{1,9}){4}[^\d\n].{1,80} - \S{1,200}\.dll\b|^Test (?:Run (?:Successful|Failed)\.$|run summary: |summary: total: )/m,
  failureSamples: [
    "  Failed CalcTests.Adds [3 ms]",
    "Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3, Duration: 5 ms - Calc.dll (net10.0)",
  ],
  read(lines) {
    const log = new RunLog();
    // Kept apart, since one project may fail to compile while the tests of the others pass.
    const build = new RunLog();
    lines.forEach((text, line) => {
      const counts = summaryCounts(text);
      const heading = HEADING.exec(text);
      const [, result, name] = RESULT.exec(text) ?? [];
      const error = BUILD_ERROR.exec(text);
      if (counts) log.close(outcomeOfCounts(counts), line, counts);
      else if (heading) {
        const below = countsBelow(lines.slice(line + 1, line + 8));
        const verdict = heading[1] ?? heading[2];
        if (verdict === "Failed") log.close("failed", line, below);
        else log.close(verdict === "Zero tests ran" ? "empty" : "passed", line, below);
      } else if (result === "Passed") log.passed(line, name);
      else if (result) log.failed(line, name);
      else if (error) build.failed(line, error[1]);
      else if (NOTHING_RAN.test(text)) log.close("empty", line);
      // After a crash of the test host, the summary above still says "Passed!".
      else if (/^Test Run (?:Aborted|Canceled)\b/.test(text)) log.overrule("unfinished", line);
    });
    return [...build.finish(), ...log.finish()].sort((a, b) => a.line - b.line);
  },
};
