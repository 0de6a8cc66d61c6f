import type { Runner } from "../runner.ts";
import { type Flags, matchPlain } from "./command-line.ts";
import { countRow, type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: "-m --match -T --timeout --config --node-arguments",
  inert: "-w",
  filters: "-m --match",
  variants: "--config",
  stopsEarly: "--fail-fast",
};

const COUNT =
  /^ {2}(\d+) (?:tests? (passed|failed|skipped|todo|remained pending)|(hook)s? failed|(known) failure|(uncaught) exception|(unhandled) rejection)(?:s| after a timeout)?$/;
const MEANINGS = {
  passed: "passed",
  failed: "failed",
  "remained pending": "failed",
  hook: "failed",
  uncaught: "failed",
  unhandled: "failed",
  skipped: "skipped",
  todo: "skipped",
  known: "skipped",
} as const;

const REPORT: Report = {
  row(text) {
    const [digits, word] = COUNT.exec(text)?.slice(1).filter(Boolean) ?? [];
    // It counts passes only when no test failed.
    return digits && word ? { ...countRow(word, digits, MEANINGS), conclusive: word === "passed" } : undefined;
  },
  failure: /^ *✘ \[fail\]: (.+)/,
  fatal: /^ *✘ (?:Timed out while running tests|\S+ exited with a non-zero exit code|No tests found in )/,
  empty: /^ *✘ Couldn’t find any (?:files to test|matching tests)/,
};

export const ava: Runner = {
  name: "ava",
  kind: "tests",
  languages: ["javascript"],
  programs: ["ava"],
  match: (argv) => (argv[1] === "debug" || argv[1] === "reset-cache" ? undefined : matchPlain(argv, FLAGS)),
  signature: /^ {2}─\n\n {2}\d+ (?:tests?|hooks?|uncaught) |^ {2}✘ (?:\[fail\]: |Couldn’t find any )/m,
  failureSamples: ["  ✘ [fail]: tax › rounds", "  1 test failed"],
  read: (lines) => readReport(lines, REPORT),
};
