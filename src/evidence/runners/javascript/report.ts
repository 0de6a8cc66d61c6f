import type { Counts, Reading } from "../runner.ts";

/** One line of a closing summary. */
export interface Row {
  /** A run prints each row once, so a repeat of this begins another run. */
  key: string;
  counts?: Counts;
  /** It shows a failure that `counts.failed` leaves out, such as a file that would not load. */
  fails?: boolean;
  /** Had the run failed, this row or one that must be in view beside it would say so. */
  conclusive?: boolean;
}

/** How a tool reports a run. In the patterns for single results, the first group that matched is the name. */
export interface Report {
  /** The first line of a run. */
  opens?: RegExp;
  /** `previous` is undefined where the row is the first line in view. */
  row?(text: string, previous: string | undefined): Row | undefined;
  pass?: RegExp;
  failure?: RegExp;
  /** Names a failure without proving one: the test may be retried, or the line may be another program's. */
  suspect?: RegExp;
  /** Failures may be listed below the summary, if only because stderr was recorded after stdout. */
  listsAfterSummary?: boolean;
  /** Fails the run whatever its counts say. */
  fatal?: RegExp;
  empty?: RegExp;
  unfinished?: RegExp;
}

type Mark = "fatal" | "failingRow" | "unfinished" | "empty" | "conclusive" | "passingRow" | "failure" | "pass";

interface Run {
  /** The first line of each kind. */
  marks: Partial<Record<Mark, number>>;
  rows: Set<string>;
  counts: Counts;
  failures: Set<string>;
  passes: Set<string>;
}

const MAX_NAMES = 200;
const COUNTS = ["passed", "failed", "skipped", "deselected", "groups", "assertions", "warnings"] as const;

function newRun(): Run {
  return { marks: {}, rows: new Set(), counts: {}, failures: new Set(), passes: new Set() };
}

function addName(names: Set<string>, match: RegExpExecArray): void {
  const name = match.slice(1).find(Boolean);
  if (name && names.size < MAX_NAMES) names.add(name);
}

function addRow(run: Run, row: Row, line: number): void {
  run.rows.add(row.key);
  for (const key of COUNTS) {
    const count = row.counts?.[key];
    if (count !== undefined) run.counts[key] = (run.counts[key] ?? 0) + count;
  }
  if (row.fails || row.counts?.failed) run.marks.failingRow ??= line;
  if (row.conclusive) run.marks.conclusive ??= line;
  if (row.counts?.passed) run.marks.passingRow ??= line;
}

function verdictOf({ marks, counts, failures }: Run): Pick<Reading, "outcome" | "basis" | "line"> | undefined {
  const failed = marks.failingRow ?? marks.fatal;
  if (failed !== undefined) return { outcome: "failed", basis: "summary", line: failed };
  if (marks.unfinished !== undefined) return { outcome: "unfinished", basis: "summary", line: marks.unfinished };
  if (marks.empty !== undefined) return { outcome: "empty", basis: "summary", line: marks.empty };
  // The summary outranks single lines: a test may print anything, a failing run's output included.
  if (marks.conclusive !== undefined) {
    const outcome = counts.passed === 0 ? "empty" : "passed";
    return { outcome, basis: "summary", line: marks.passingRow ?? marks.conclusive };
  }
  if (marks.failure !== undefined) return { outcome: "failed", basis: "progress", line: marks.failure };
  const passed = marks.passingRow ?? marks.pass;
  return passed === undefined || failures.size ? undefined : { outcome: "passed", basis: "progress", line: passed };
}

function readingsOf(run: Run): Reading[] {
  const reading: Reading | undefined = verdictOf(run);
  if (!reading) return [];
  if (Object.keys(run.counts).length) reading.counts = run.counts;
  if (reading.outcome === "failed" && run.failures.size) reading.failures = [...run.failures];
  if (run.passes.size) reading.passes = [...run.passes];
  return [reading];
}

/** One reading for each run of the tool that the lines decide. */
export function readReport(lines: readonly string[], report: Report): Reading[] {
  const readings: Reading[] = [];
  let run = newRun();
  const close = () => {
    readings.push(...readingsOf(run));
    run = newRun();
  };
  lines.forEach((text, line) => {
    const row = report.row?.(text, lines[line - 1]);
    const pass = report.pass?.exec(text);
    const failure = report.failure?.exec(text);
    const named = failure ?? report.suspect?.exec(text);
    const empty = report.empty?.test(text);

    const recaps = report.listsAfterSummary && run.marks.failingRow !== undefined;
    const startsOver = pass || (failure && !recaps) || (empty && run.marks.empty === undefined);
    // "No tests found" is a whole run, which in a workspace the next package's results may follow.
    const foundNothing = run.marks.empty !== undefined && !run.rows.size;
    if (report.opens?.test(text) || (row && run.rows.has(row.key))) close();
    else if (startsOver && run.rows.size) close();
    else if (foundNothing && (pass || failure || row?.counts?.groups || row?.counts?.passed)) close();

    if (row) addRow(run, row, line);
    if (pass) addName(run.passes, pass);
    if (named) addName(run.failures, named);
    if (pass) run.marks.pass ??= line;
    if (failure) run.marks.failure ??= line;
    if (empty) run.marks.empty ??= line;
    if (report.fatal?.test(text)) run.marks.fatal ??= line;
    if (report.unfinished?.test(text)) run.marks.unfinished ??= line;
  });
  close();
  return readings;
}

/** The row of a summary that gives one count to a line. `meanings` says which count the word feeds. */
export function countRow(word: string, digits: string, meanings: Readonly<Record<string, keyof Counts>>): Row {
  const key = Object.hasOwn(meanings, word) ? meanings[word] : undefined;
  return { key: word, counts: key ? { [key]: Number(digits) } : {} };
}
