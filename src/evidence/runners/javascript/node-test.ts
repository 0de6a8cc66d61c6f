import type { Runner } from "../runner.ts";
import { type Flags, matchPlain, parse } from "./command-line.ts";
import { countRow, type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `-r --require --import --loader --experimental-loader -C --conditions --env-file --env-file-if-exists
    --tsconfig --disable-warning --test-name-pattern --test-skip-pattern --test-reporter --test-reporter-destination
    --test-shard --test-isolation --experimental-test-isolation --test-coverage-include --test-coverage-exclude
    --test-global-setup --test-rerun-failures --experimental-config-file --unhandled-rejections`,
  inert: "-v -e --eval -p --print -c --check --run",
  filters: "--test-name-pattern --test-skip-pattern --test-only --test-shard --test-rerun-failures",
};

const COUNT = /^[#ℹ] (tests|pass|fail|cancelled|skipped|todo) (\d+)$/;
/** A test that times out is counted as cancelled, and fails the run. */
const MEANINGS = { pass: "passed", fail: "failed", cancelled: "failed", skipped: "skipped", todo: "skipped" } as const;

const REPORT: Report = {
  opens: /^TAP version \d+$/,
  row(text) {
    const [, word, digits] = COUNT.exec(text) ?? [];
    return word && digits ? { ...countRow(word, digits, MEANINGS), conclusive: word === "fail" } : undefined;
  },
  // Skipped and to-do tests end in a `#` directive, and count neither way.
  pass: /^ *(?:ok \d+ - (?!.* # (?:SKIP|TODO))(.+)|✔ (.+) \(\d+\.\d+ms\))$/,
  failure: /^ *(?:not ok \d+ - (?!.* # (?:SKIP|TODO))(.+)|✖ (.+) \(\d+\.\d+ms\))$/,
  listsAfterSummary: true,
  fatal: /^[#ℹ] Error: [\d.]+% \w+ coverage does not meet threshold/,
};

export const nodeTest: Runner = {
  name: "node:test",
  kind: "tests",
  aliases: ["node --test"],
  languages: ["javascript"],
  programs: ["node", "tsx"],
  match(argv) {
    // After a script's name, `--test` is that script's own argument.
    const flag = argv.indexOf("--test");
    if (flag < 0 || parse(argv.slice(1, flag), FLAGS).positionals.length) return undefined;
    return matchPlain(argv, FLAGS);
  },
  signature: /^[#ℹ] (?:duration_ms|cancelled|pass|fail) \d|^✖ failing tests:$/m,
  failureSamples: ["not ok 1 - rounds", "✖ rounds (4.987128ms)", "# fail 1", "ℹ fail 1"],
  read: (lines) => readReport(lines, REPORT),
};
