import { outcomeOfCounts } from "../reading.ts";
import type { Counts, Invocation, Reading, Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { named } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags("-k -s --start-directory -p --pattern -t --top-level-directory --durations"),
  filters: ["-k", "-p", "--pattern"],
  targets: ["-s", "--start-directory"],
  stopsEarly: ["-f", "--failfast"],
};
const DJANGO_FLAGS: PythonFlags = {
  valued: flags(`-k -p --pattern -t --top-level-directory -v --verbosity --settings --pythonpath --testrunner --tag
    --exclude-tag --parallel --shuffle --durations --configuration`),
  filters: flags("-k -p --pattern --tag --exclude-tag"),
  stopsEarly: ["--failfast"],
};
const EVERY_FILE = /^(?:-p|--pattern) (?:test_?\*|\*_?test\*?|\*)\.py$/;

const RAN = /^Ran (\d+) tests? in [\d.]+s$/;
const VERDICT = /^(OK|FAILED|NO TESTS RAN)(?: \(((?:[a-z ]{1,30}=\d+,?){1,6})\))?$/;
const FAILURE = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+) \(([\w.]+)\)( [([])?/;
const PASS = /^(\w+) \(([\w.]+)\) \.\.\. ok$/;

export const unittest: Runner = {
  name: "unittest",
  kind: "tests",
  languages: ["python"],
  programs: ["unittest", "manage.py", "django-admin", "django"],
  match(argv) {
    const args = argv.slice(1);
    const invocation = argv[0] === "unittest" ? matchUnittest(args) : pythonInvocation(args, DJANGO_FLAGS, "test");
    return invocation && { ...invocation, filters: invocation.filters.filter((filter) => !EVERY_FILE.test(filter)) };
  },
  signature: /^Ran \d{1,9} tests? in \d{1,9}\.\d{3}s$|^FAILED \((?:failures|errors)=\d/m,
  read,
  failureSamples: ["FAILED (failures=1)", "FAIL: test_div (test_calc.CalcTest.test_div)"],
};

function matchUnittest(args: readonly string[]): Invocation | undefined {
  if (args[0] !== "discover") return pythonInvocation(args, FLAGS);
  const invocation = pythonInvocation(args.slice(1), FLAGS);
  // After the start folder come a pattern and the top-level folder.
  return invocation && { ...invocation, targets: invocation.targets.slice(0, 1) };
}

interface Run {
  failures: string[];
  passes: string[];
  total?: number;
  /** Each failing subtest counts as a failure, but not as a test. */
  hasSubtests?: boolean;
  firstFailure?: number;
}

function read(lines: readonly string[]): Reading[] {
  const readings: Reading[] = [];
  // Any script may print "OK". It counts after "Ran 3 tests", or when it is all that a `tail` left.
  const isTail = lines.filter((text) => text && !text.startsWith("Destroying test database")).length === 1;
  let run: Run = { failures: [], passes: [] };
  lines.forEach((text, line) => {
    const ran = RAN.exec(text);
    if (ran) run.total = Number(ran[1]);
    const pass = PASS.exec(text);
    if (pass) run.passes.push(testId(pass));
    const failure = FAILURE.exec(text);
    if (failure && /^test|^setUp|^tearDown|_FailedTest/.test(`${failure[1]} ${failure[2]}`)) {
      run.failures.push(testId(failure));
      run.firstFailure ??= line;
      if (failure[3]) run.hasSubtests = true;
    }
    const [, word, tallies] = VERDICT.exec(text) ?? [];
    if (!word || (run.total === undefined && !tallies && !isTail)) return;
    readings.push(fromVerdict(run, word, tallies ?? "", line));
    run = { failures: [], passes: [] };
  });
  if (run.firstFailure !== undefined) {
    readings.push({ outcome: "failed", basis: "progress", line: run.firstFailure, ...named(run.failures, run.passes) });
  }
  return readings;
}

/** Python 3.11 added the method's name to the part in brackets. */
function testId([, method = "", owner = ""]: RegExpExecArray): string {
  return owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`;
}

function fromVerdict(run: Run, word: string, tallies: string, line: number): Reading {
  const counts: Counts = {};
  for (const tally of tallies ? tallies.split(", ") : []) {
    const [name, number] = tally.split("=");
    const key = name === "skipped" || name === "expected failures" ? "skipped" : "failed";
    counts[key] = (counts[key] ?? 0) + Number(number);
  }
  if (run.total !== undefined && !run.hasSubtests) {
    counts.passed = Math.max(0, run.total - (counts.failed ?? 0) - (counts.skipped ?? 0));
  }
  const details = { basis: "summary", line, ...(Object.keys(counts).length > 0 && { counts }) } as const;
  if (word === "FAILED") return { outcome: "failed", ...details, ...named(run.failures, run.passes) };
  const outcome = word === "OK" && counts.passed === undefined ? "passed" : outcomeOfCounts(counts);
  return { outcome, ...details, ...named([], run.passes) };
}
