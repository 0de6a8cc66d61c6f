import type { Runner } from "../runner.ts";
import { type Flags, matchPlain } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `-c --config --tsconfig -A --allow -W --warn -D --deny -f --format --ignore-path --ignore-pattern
    --report-unused-disable-directives-severity`,
  inert: "-V --init --rules --print-config --lsp",
  variants: "--type-aware",
  fixes: "--fix --fix-suggestions --fix-dangerously",
};

const REPORT: Report = {
  row(text) {
    const total = /^Found (\d+) warnings? and (\d+) errors?\.$/.exec(text);
    if (!total) return undefined;
    return { key: "total", counts: { failed: Number(total[2]), warnings: Number(total[1]) }, conclusive: true };
  },
  // The first form is all that it prints when it finds itself run by an agent.
  failure: /^([^\s:]+):\d+:\d+: error [\w-]+\([\w/-]+\): |^ {2}[x×] [\w-]+\([\w/-]+\): /,
  fatal: /^Exceeded maximum number of warnings\. Found /,
  empty: /^No files found to lint\./,
};

export const oxlint: Runner = {
  name: "oxlint",
  kind: "lint",
  languages: ["javascript"],
  silentOnSuccess: true,
  programs: ["oxlint"],
  match: (argv) => matchPlain(argv, FLAGS),
  signature:
    /^Found \d+ warnings? and \d+ errors?\.$|^Finished in \S+ on \d+ files? with \d+ rules|^[^\s:]+:\d+:\d+: error [\w-]+\([\w/-]+\): /m,
  failureSamples: [
    "b.js:1:1: error eslint(no-debugger): `debugger` statement is not allowed",
    "Found 0 warnings and 1 error.",
  ],
  read: (lines) => readReport(lines, REPORT),
};
