import { type FlagTable, invocationOf } from "../arguments.ts";
import { countWords, outcomeOfCounts } from "../reading.ts";
import type { Reading, Runner } from "../runner.ts";

const FLAGS: FlagTable = {
  valued: "-k -m -n -p -c -o -W -r --tb --maxfail --deselect --ignore --rootdir --cov --cov-report --timeout".split(
    " ",
  ),
  inert: ["-h", "--collect-only", "--co", "--fixtures", "--markers"],
  filters: ["-k", "-m", "--lf", "--last-failed", "--deselect", "--ignore"],
  stopsEarly: ["-x", "--exitfirst", "--maxfail"],
};

const SUMMARY = /^=* ?(?:no tests ran|\d+ [a-z]+(?:, \d+ [a-z]+)*) in [\d.]+ ?s/;
const FAILURE = /^(?:FAILED|ERROR) (\S+\.py\S*)/;
const MEANINGS = { passed: "passed", failed: "failed", error: "failed", errors: "failed", skipped: "skipped" } as const;

export const pytest: Runner = {
  name: "pytest",
  kind: "tests",
  languages: ["python"],
  programs: ["pytest", "py.test"],
  match: (argv) => invocationOf(argv.slice(1), FLAGS),
  signature: /(?:passed|failed|skipped|errors?|warnings?|deselected|no tests ran) in [\d.]+ ?s/,
  failureSamples: ["FAILED tests/test_a.py::test_b - AssertionError", "1 failed, 2 passed in 0.10s"],
  read(lines) {
    const readings: Reading[] = [];
    let failures: string[] = [];
    lines.forEach((text, line) => {
      const failed = FAILURE.exec(text)?.[1];
      if (failed) failures.push(failed);
      if (!SUMMARY.test(text)) return;
      const counts = countWords(text, MEANINGS);
      readings.push({ outcome: outcomeOfCounts(counts), basis: "summary", line, counts, failures });
      failures = [];
    });
    return readings;
  },
};
