import type { Runner } from "../runner.ts";
import { type Flags, invocation, parse } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";
import { fileRow, testRow } from "./suite-rows.ts";

const FLAGS: Flags = {
  valued: `-r --root -c --config -t --testNamePattern --dir --reporter --outputFile --mode --workspace --pool --project
    --environment --shard --changed --exclude --browser --api --configLoader --execArgv --attachmentsDir --diff
    --mergeReports --tagsFilter`,
  inert: "-v -w --ui --standalone --clearCache --listTags",
  filters: "-t --testNamePattern --project --shard --changed --exclude --tagsFilter",
  variants: "-c --config --mode --browser",
  stopsEarly: "--bail",
  targets: "--dir",
  directory: "-r --root",
};
const OTHER_COMMANDS = ["watch", "dev", "list", "bench", "init", "complete"];

const REPORT: Report = {
  opens: /^ ?RUN {2}v\d/,
  row(text) {
    if (/^ *Test Files {2}\d+ [a-z]/.test(text)) return fileRow(text);
    if (/^ *Tests {2}(?:\d+ [a-z].*\(\d+\)|no tests)$/.test(text)) return testRow(text);
    const errors = /^ *Errors {2}(\d+) errors?$/.exec(text)?.[1];
    return errors ? { key: "errors", counts: { failed: Number(errors) } } : undefined;
  },
  // A project's name may come before the file: between bars, or padded where it was coloured.
  pass: /^ ?✓ (?:\|[^|]+\| | \S+ {2})?(?:(\S+) {1,2}\(\d+ tests?\b|(\S+ > .+?)(?: \d+ms)?$)/,
  failure: /^ ?FAIL {2}(?:\|[^|]+\| | \S+ {2})?(?:(\S+ > .+)|(\S+) \[ )|^ ?❯ \S+ {1,2}\(\d+ tests? \| \d+ failed/,
  listsAfterSummary: true,
  fatal:
    /^Vitest caught \d+ unhandled error|^⎯+ Startup Error ⎯|^ERROR: Coverage for \w+ \([\d.]+%\) does not meet |^ERROR: Uncovered \w+ \(\d+\) exceed /,
  empty: /^No test files found, exiting with code/,
};

export const vitest: Runner = {
  name: "vitest",
  kind: "tests",
  languages: ["javascript"],
  programs: ["vitest"],
  match(argv) {
    // Without a terminal a bare `vitest` runs once. `--silent` has one value, and is otherwise followed by a file.
    const parsed = parse(
      argv.slice(1).filter((word) => word !== "passed-only"),
      FLAGS,
    );
    const [command = "", ...rest] = parsed.positionals;
    if (OTHER_COMMANDS.includes(command)) return undefined;
    return invocation(parsed, FLAGS, command === "run" || command === "related" ? rest : parsed.positionals);
  },
  signature:
    /^ {0,8}(?:Test Files {2}\d+ [a-z]|Tests {2}\d+ (?:passed|failed|skipped)|Errors {2}\d+ errors?$|RUN {2}v\d|FAIL {2}\S+ [>[] )|^No test files found, exiting/m,
  failureSamples: [" FAIL  tax.test.js > rounds", " Test Files  1 failed | 1 passed (2)"],
  read: (lines) => readReport(lines, REPORT),
};
