import type { Runner } from "../runner.ts";
import { type Flags, matchCommand } from "./command-line.ts";
import { countRow, type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `-c --config -g --grep -G --grep-invert -j --workers --reporter --output --shard --trace --browser --tsconfig
    --only-changed -u --update-snapshots --update-source-method --test-list --test-list-invert`,
  greedy: "--project",
  inert: "--list --ui --ui-port --ui-host --debug",
  filters: "-g --grep -G --grep-invert --project --shard --last-failed --only-changed --test-list --test-list-invert",
  variants: "-c --config --browser",
  stopsEarly: "-x --max-failures",
};

const COUNT = /^ {2}(\d+) (failed|flaky|skipped|did not run)$|^ {0,2}(\d+) (passed) \([\d.]+(?:ms|[smh])\)$/;
const MEANINGS = {
  passed: "passed",
  flaky: "passed",
  failed: "failed",
  skipped: "skipped",
  "did not run": "skipped",
} as const;
/** What the list, line and dot reporters print just above the summary. */
const ABOVE_SUMMARY = /^(?:$|\[\d+\/\d+\] |[·°±×FT]+$)/;
const TEST = String.raw`((?:\[[^\]]+\] › )?[^\s:]+:\d+:\d+ › .+?)`;

const REPORT: Report = {
  opens: /^Running \d+ tests? using \d+ worker/,
  row(text, previous) {
    const [digits, word] = COUNT.exec(text)?.slice(1).filter(Boolean) ?? [];
    if (!digits || !word) return undefined;
    // Failures are counted first, so a pass stands only when the top of the summary is in view.
    const conclusive = previous !== undefined && ABOVE_SUMMARY.test(previous);
    return { key: word, counts: { passed: 0, ...countRow(word, digits, MEANINGS).counts }, conclusive };
  },
  pass: new RegExp(String.raw`^ {2}(?:✓|ok) +\d+ ${TEST}(?: \(retry #\d+\))? \([\d.]+m?s\)$`),
  // A failed attempt may pass when it is retried, and `test.fail` expects one.
  suspect: new RegExp(String.raw`^ {2}(?:(?:✘|x) +\d+|\d+\)| ) ${TEST}(?: \(retry #\d+\))?(?: \([\d.]+m?s\)| ─+)?$`),
  fatal:
    /^ {0,2}\d+ errors? (?:was|were) not a part of any test|^Error: (?:Timed out waiting \d+ms|Process) from config\.webServer/,
  empty: /^Error: No tests found\.?$/,
  unfinished: /^ {2}\d+ interrupted$/,
};

export const playwright: Runner = {
  name: "Playwright",
  kind: "tests",
  // No languages: the tests drive an application that may be written in any.
  programs: ["playwright"],
  match: (argv) => matchCommand(argv, FLAGS, "test"),
  signature:
    /^Running \d+ tests? using \d+ worker|^ {0,2}\d+ passed \([\d.]+(?:ms|[smh])\)$|^ {2}\d+ failed\n {4}\S.* › /m,
  failureSamples: ["  1 failed"],
  read: (lines) => readReport(lines, REPORT),
};
