import { countWords } from "../reading.ts";
import type { Runner } from "../runner.ts";
import { type Flags, matchCommand } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

/** Its other flags take a value only after `=`. */
const FLAGS: Flags = {
  valued: "-c --config --filter --import-map --reporter --junit-path --cert --location --ext --preload -L --log-level",
  inert: "--no-run --rules",
  filters: "--filter --ignore",
  stopsEarly: "--fail-fast",
  fixes: "--fix",
};

/** Words after `--` go to the program under test. */
function matcher(command: string): Runner["match"] {
  return (argv) => matchCommand(argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv, FLAGS, command);
}

const MEANINGS = { passed: "passed", failed: "failed", ignored: "skipped", filtered: "deselected" } as const;

const TEST: Report = {
  row(text) {
    if (!/^(?:ok|FAILED) \| \d+ passed /.test(text)) return undefined;
    return { key: "total", counts: countWords(text, MEANINGS), fails: text.startsWith("FAILED"), conclusive: true };
  },
  // Cargo's lines are the same but for the time at the end.
  pass: /^(\S.*) \.\.\. ok \(\d+[µm]?s\)$/,
  failure: /^(\S.*) \.\.\. FAILED \(\d+[µm]?s\)$/,
  fatal: /^error: (?:Test failed|Type checking failed\.)$/,
  empty: /^error: No test modules found$/,
};

const CHECK: Report = { failure: /^(?:error: )?TS\d+ \[ERROR\]: /, fatal: /^error: Type checking failed\.$/ };

const LINT: Report = {
  row(text, previous = "") {
    const failed = /^Found (\d+) problems?(?: \(\d+ fixable[^)]*\))?$/.exec(text)?.[1];
    if (failed) return { key: "problems", counts: { failed: Number(failed) } };
    const files = /^Checked (\d+) files?$/.exec(text)?.[1];
    return files && previous.startsWith("Found ") ? { key: "files", counts: { groups: Number(files) } } : undefined;
  },
};

const SHARED = { languages: ["javascript"], programs: ["deno"] } as const;

export const denoTest: Runner = {
  ...SHARED,
  name: "deno test",
  kind: "tests",
  match: matcher("test"),
  signature: /^(?:ok|FAILED) \| \d+ passed |^running \d+ tests? from |^error: No test modules found$/m,
  failureSamples: ["rounds ... FAILED (0ms)", "FAILED | 3 passed | 1 failed | 1 ignored (166ms)"],
  read: (lines) => readReport(lines, TEST),
};

export const denoCheck: Runner = {
  ...SHARED,
  name: "deno check",
  kind: "types",
  compiles: true,
  silentOnSuccess: true,
  match: matcher("check"),
  signature: /^(?:error: )?TS\d+ \[ERROR\]: |^error: Type checking failed\.$/m,
  failureSamples: ["TS2322 [ERROR]: Type 'string' is not assignable to type 'number'.", "error: Type checking failed."],
  read: (lines) => readReport(lines, CHECK),
};

/** "Checked 2 files" closes a failing run as well, and `deno fmt` prints it too, so a pass rests on the exit status. */
export const denoLint: Runner = {
  ...SHARED,
  name: "deno lint",
  kind: "lint",
  match: matcher("lint"),
  signature: /^Found \d+ problem.*\nChecked \d+ files?$/m,
  failureSamples: ["error[no-debugger]: `debugger` statement is not allowed", "Found 1 problem"],
  read: (lines) => readReport(lines, LINT),
};
