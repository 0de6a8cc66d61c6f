import type { Runner } from "../runner.ts";
import { type Flags, matchPlain } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";
import { fileRow, testRow } from "./suite-rows.ts";

const FLAGS: Flags = {
  valued: `-c --config -t --testNamePattern -w --maxWorkers --rootDir --env --testEnvironment --testEnvironmentOptions
    --shard --changedSince --outputFile --coverageDirectory --coverageProvider --coverageThreshold --cacheDirectory
    --collectCoverageFrom --globals --globalSetup --globalTeardown --moduleNameMapper --preset --resolver --runner
    --testRunner --testSequencer --testResultsProcessor --transform --filter --workerIdleMemoryLimit --notifyMode`,
  greedy: `--testPathPattern --testPathPatterns --testPathIgnorePatterns --testMatch --testRegex --selectProjects
    --ignoreProjects --projects --roots --reporters --coverageReporters --coveragePathIgnorePatterns --setupFiles
    --setupFilesAfterEnv --moduleDirectories --moduleFileExtensions --modulePaths --modulePathIgnorePatterns
    --transformIgnorePatterns`,
  inert: "-v --watchAll --listTests --showConfig --init --clearCache",
  filters: `-t --testNamePattern --shard -o --onlyChanged -f --onlyFailures --changedSince --lastCommit
    --selectProjects --ignoreProjects --testPathIgnorePatterns`,
  variants: "-c --config",
  stopsEarly: "-b --bail",
  targets: "--testPathPattern --testPathPatterns --projects",
};

const REPORT: Report = {
  row(text) {
    if (/^Test Suites: \d.* total$/.test(text)) return fileRow(text);
    return /^Tests: {2,}\d.* total$/.test(text) ? testRow(text) : undefined;
  },
  // A project's name may come before the file, and the time after it.
  pass: /^ ?PASS {1,3}(?:\S+ {1,2})?(\S+\.[cm]?[jt]sx?)(?: \(\d[^)]*\))?$/,
  failure: /^ ?FAIL {1,3}(?:\S+ {1,2})?(\S+\.[cm]?[jt]sx?)(?: \(\d[^)]*\))?$/,
  fatal:
    /^Jest: (?:Coverage for \w+ \([\d.]+%\) does not meet |"[^"]+" coverage threshold for \w+ \(\S+\) not met)|^● Validation Error/,
  empty: /^No tests found(?:, exiting with code| related to files changed)/,
};

export const jest: Runner = {
  name: "jest",
  kind: "tests",
  languages: ["javascript"],
  programs: ["jest", "react-scripts", "craco"],
  match(argv) {
    if (argv[0] === "jest") return matchPlain(argv, FLAGS);
    return argv[1] === "test" ? matchPlain(argv.slice(1), FLAGS) : undefined;
  },
  signature:
    /^Test Suites: \d|^Tests: {2,8}\d.* total$|^(?:PASS|FAIL) \S+\.(?:test|spec)\.[cm]?[jt]sx?(?: \(|$)|^No tests found, exiting with code/m,
  failureSamples: ["FAIL ./tax.test.js", "Test Suites: 1 failed, 1 passed, 2 total"],
  read: (lines) => readReport(lines, REPORT),
};
