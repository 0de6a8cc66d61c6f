import { countWords, outcomeOfCounts } from "../reading.ts";
import type { Counts, Reading } from "../runner.ts";
import { named } from "./problems.ts";

const HEADER = /^=+ test session starts =+$/;
const SUMMARY =
  /^(?:=+ )?(no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|subtests [a-z]+)(?:, \d+ [a-z]+(?: [a-z]+)?){0,12}) in \d+\.\d+(?:s| seconds)(?: \([^)]{1,30}\))?(?: =+)?$/;
const MEANINGS = {
  passed: "passed",
  failed: "failed",
  error: "failed",
  errors: "failed",
  skipped: "skipped",
  xfailed: "skipped",
  // Counted apart from passes, so that `passed` stays the number that an agent would quote.
  xpassed: "skipped",
  deselected: "deselected",
  warning: "warnings",
  warnings: "warnings",
} as const;

/** `tests/test_a.py::test_b PASSED [ 50%]` */
const VERBOSE = /^([^\s:]{1,300}::[^\s[]{1,300}(?:\[.*?\])?) (PASSED|FAILED|ERROR)(?: +\[ *\d+%\])?$/;
/** `FAILED tests/test_a.py::test_b - why` in the short summary, and the same after a percentage under xdist. */
const LISTED =
  /^(?:\[gw\d+\] )?(?:\[ *\d+%\] )?(PASSED|FAILED|ERROR) ([^\s:]{1,300}::[^\s[]{1,300}(?:\[.*?\])?|[^\s:]{1,300}\.py)(?: - |$)/;
const DOTS = /^(?:[^\s:]{1,300}\.\w{1,8} )?([.sxXFERu,-]+) +\[ *\d+%\]$/;
const COMPLETE = /^\[100%\] [A-Z]| \[100%\]$/;

const INTERRUPTED = /^!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit)/;
const BROKEN =
  /^(?:ImportError while loading conftest |INTERNALERROR> |ERROR: Coverage failure: |!+ Interrupted: \d+ error)/;
const FAILURE_SECTION = /^=+ (?:FAILURES|ERRORS) =+$/;
const COVERAGE_FLOOR = /^FAIL Required test coverage of ([\d.]+)% not reached\. Total coverage: ([\d.]+)%/;
const MISUSED = /^(?:pytest|py\.test|__main__\.py|python3? -m pytest): error: /;

/** What has been seen of one run. The numbers are line indexes. */
interface Run {
  failures: string[];
  passes: string[];
  dots: string[];
  hasHeader?: boolean;
  /** Inside what a test printed, where a whole other pytest run may be quoted. */
  inCapture?: boolean;
  firstFailure?: number;
  lastPass?: number;
  complete?: number;
  interrupted?: number;
  /** The run fails whatever the counts say. */
  broken?: number;
}

const newRun = (): Run => ({ failures: [], passes: [], dots: [] });

export function readPytest(lines: readonly string[]): Reading[] {
  const readings: Reading[] = [];
  let run = newRun();
  let quoted = false;
  const close = (reading: Reading | undefined) => {
    if (reading) readings.push(reading);
    run = newRun();
  };
  lines.forEach((text, line) => {
    const summary = SUMMARY.exec(text)?.[1];
    if (quoted) quoted = !summary;
    else if (summary) close(fromSummary(run, summary, line));
    else if (MISUSED.test(text)) close({ outcome: "empty", basis: "summary", line });
    else if (!HEADER.test(text)) observe(run, text, line);
    else if (run.inCapture) quoted = true;
    else {
      close(fromProgress(run));
      run.hasHeader = true;
    }
  });
  close(fromProgress(run));
  return readings;
}

function observe(run: Run, text: string, line: number): void {
  if (/^-+ Captured /.test(text)) run.inCapture = true;
  else if (/^=+ short test summary info =/.test(text)) run.inCapture = false;
  else if (INTERRUPTED.test(text)) run.interrupted = line;
  else if (BROKEN.test(text) || missesCoverageFloor(text)) run.broken = line;
  else if (FAILURE_SECTION.test(text)) run.firstFailure ??= line;

  const dots = DOTS.exec(text)?.[1];
  if (dots) run.dots.push(dots);
  if (dots && /[FE]/.test(dots)) run.firstFailure ??= line;
  const test = testResult(text);
  if (test?.passed) {
    run.passes.push(test.id);
    run.lastPass = line;
  } else if (test) {
    run.failures.push(test.id);
    run.firstFailure ??= line;
  }
  if (COMPLETE.test(text)) run.complete = line;
}

function testResult(text: string): { id: string; passed: boolean } | undefined {
  const verbose = VERBOSE.exec(text);
  if (verbose?.[1]) return { id: verbose[1], passed: verbose[2] === "PASSED" };
  const [, status, id] = LISTED.exec(text) ?? [];
  // "ERROR client.py - timed out" is a common log format, so a bare file must look like a test's.
  return id && /::|test/.test(id) ? { id, passed: status === "PASSED" } : undefined;
}

/** Some pytest-cov versions print FAIL for a total that rounds up to the floor, and then exit 0. */
function missesCoverageFloor(text: string): boolean {
  const [, floor, total] = COVERAGE_FLOOR.exec(text) ?? [];
  return Math.round(Number(total)) < Number(floor);
}

function fromSummary(run: Run, summary: string, line: number): Reading {
  const counts = countWords(summary.replace("subtests failed", "failed"), MEANINGS);
  const failures = counts.failed ? run.failures : [];
  const details = { basis: "summary", counts, ...named(failures, passesOf(run, failures)) } as const;
  if (counts.failed) return { outcome: "failed", line, ...details };
  if (run.interrupted !== undefined) return { outcome: "unfinished", line: run.interrupted, ...details };
  if (run.broken !== undefined) return { outcome: "failed", line: run.broken, ...details };
  return { outcome: outcomeOfCounts(counts), line, ...details };
}

/** Without a summary: `-qq` prints none, and a filter may have removed it. */
function fromProgress(run: Run): Reading | undefined {
  const counts = countDots(run.dots.join(""));
  const details = {
    basis: "progress",
    ...(run.dots.length > 0 && run.complete !== undefined && { counts }),
    ...named(run.failures, passesOf(run, run.failures)),
  } as const;
  const failure = run.firstFailure ?? run.broken;
  if (failure !== undefined) return { outcome: "failed", line: failure, ...details };
  if (run.interrupted !== undefined) return { outcome: "unfinished", line: run.interrupted, ...details };
  if (run.complete !== undefined && run.dots.length) {
    // A `tail` may show only skipped tests of a run that passed many.
    return counts.passed ? { outcome: "passed", line: run.complete, ...details } : undefined;
  }
  // A run seen to start but not to end is cut short or still going: its first passes decide nothing.
  if (run.lastPass === undefined || (run.hasHeader && run.complete === undefined)) return undefined;
  return { outcome: "passed", line: run.lastPass, ...details };
}

/** A test whose teardown fails is printed as both PASSED and ERROR. */
function passesOf(run: Run, failures: readonly string[]): string[] {
  const failed = new Set(failures);
  return run.passes.filter((id) => !failed.has(id));
}

function countDots(dots: string): Counts {
  const counts: Counts = {};
  for (const dot of dots) {
    const key = dot === "." ? "passed" : "FE".includes(dot) ? "failed" : "sxX".includes(dot) ? "skipped" : undefined;
    if (key) counts[key] = (counts[key] ?? 0) + 1;
  }
  return counts;
}
