import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { readProblems } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags("-j --exclude --extend-exclude --filename --per-file-ignores --stdin-display-name --config"),
  switches:
    /^--(?:count|statistics|show-source|quiet|verbose|isolated|exit-zero|benchmark|tee|doctests|disable-noqa|no-)/,
  inert: ["--bug-report"],
  filters: ["--select"],
  statusIsMeaningless: ["--exit-zero"],
};

const PROBLEM = /^(\S.{0,300}?\.pyi?):\d+:\d+: [A-Z]{1,3}\d{3,4} (.)/;

export const flake8: Runner = {
  name: "flake8",
  kind: "lint",
  languages: ["python"],
  silentOnSuccess: true,
  programs: ["flake8"],
  match: (argv) => pythonInvocation(argv.slice(1), FLAGS),
  // ruff's concise layout is the same, but its messages never start in lower case or with a quote.
  signature: /^\S{1,300}\.pyi?:\d{1,9}:\d{1,9}: [A-Z]{1,3}\d{3,4} [a-z']/m,
  read(lines) {
    const hasRuff = lines.some((text) => /^Found \d+ errors?(?:\.$| \(\d+ fixed)/.test(text));
    return readProblems(lines, {
      problem(text) {
        const [, file, initial = ""] = PROBLEM.exec(text) ?? [];
        return initial === "[" || (hasRuff && !/[a-z']/.test(initial)) ? undefined : file;
      },
    });
  },
  failureSamples: ["./app.py:1:1: F401 'os' imported but unused"],
};
