import type { Runner } from "../runner.ts";
import { type Flags, matchCommand } from "./command-line.ts";
import { countRow, type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `-t --test-name-pattern --grep -r --preload --reporter --reporter-outfile --coverage-reporter --coverage-dir
    --cwd --env-file --config --conditions --tsconfig-override -d --define --shard --path-ignore-patterns --filter -F`,
  inert: "--hot",
  filters: "-t --test-name-pattern --grep --only --shard --changed --path-ignore-patterns",
  stopsEarly: "--bail",
  directory: "--cwd",
};

const COUNT = /^ ?(\d+) (pass|fail|skip|todo|filtered out|expect\(\) calls)$/;
const MEANINGS = {
  pass: "passed",
  fail: "failed",
  skip: "skipped",
  todo: "skipped",
  "filtered out": "deselected",
  "expect() calls": "assertions",
} as const;

const REPORT: Report = {
  opens: /^bun test v\d/,
  row(text, previous = "") {
    const [, digits, word] = COUNT.exec(text) ?? [];
    if (digits && word) return { ...countRow(word, digits, MEANINGS), conclusive: word === "fail" };
    // Errors between tests are among the failures already. Alone, these words could be any program's.
    if (/^ ?[1-9]\d* errors?$/.test(text) && (COUNT.test(previous) || /^ \d/.test(text))) {
      return { key: "errors", fails: true };
    }
    const files = /^Ran \d+ tests? across (\d+) files?\./.exec(text)?.[1];
    return files ? { key: "files", counts: { groups: Number(files) } } : undefined;
  },
  pass: /^\(pass\) (.+?)(?: \[[\d.]+m?s\])?$/,
  failure: /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$|^# Unhandled error between tests$/,
  fatal: /^Bailed out after \d+ failure/,
  empty:
    /^No tests found!$|^The following filters did not match any test files|^error: (?:regex ".*" matched 0 tests|0 test files matching)/,
};

export const bunTest: Runner = {
  name: "bun test",
  kind: "tests",
  languages: ["javascript"],
  programs: ["bun"],
  match(argv) {
    // With `--filter` before it, `test` names a script of each workspace.
    const before = argv.slice(0, argv.indexOf("test"));
    return before.some((word) => /^(?:--filter|-F)\b/.test(word)) ? undefined : matchCommand(argv, FLAGS, "test");
  },
  signature:
    /^bun test v\d|^Ran \d+ tests? across \d+ files?\.|^ ?\d+ pass\n \d+ (?:fail|skip|todo)$|^\((?:pass|fail)\) /m,
  failureSamples: ["(fail) rounds [2.94ms]", " 1 fail"],
  read: (lines) => readReport(lines, REPORT),
};
