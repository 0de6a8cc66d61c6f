import type { Reading, Runner } from "../runner.ts";
import { flags, type PythonFlags } from "./command-line.ts";
import { type EnvironmentResult, environmentInvocation, readEnvironments } from "./environments.ts";

const SELECTORS = flags("-s -e --session --sessions -t --tags");
const FLAGS: PythonFlags = {
  valued: [
    ...SELECTORS,
    ...flags(`-k --keywords -f --noxfile -p --python --pythons -P --force-python --extra-python --extra-pythons -db
      --default-venv-backend -fb --force-venv-backend --envdir --reuse-venv --report --download-python -j --parallel`),
  ],
  inert: flags("-l --list --list-sessions --install-only --usage"),
  filters: ["-k", "--keywords"],
  stopsEarly: ["-x", "--stop-on-first-error"],
};

const RESULT = /^nox > Session (.{1,200}?) (was successful|failed|skipped|aborted|interrupted)\b/;
const RECAP = /^nox > \* (.{1,200}?): (success|failed|skipped|aborted)\b/;
const OUTCOMES: Readonly<Record<string, Reading["outcome"]>> = {
  "was successful": "passed",
  success: "passed",
  skipped: "empty",
  interrupted: "unfinished",
};

export const nox: Runner = {
  name: "nox",
  kind: "tests",
  languages: ["python"],
  programs: ["nox"],
  // `-s` takes several words, and nox has no positionals of its own.
  match: (argv) =>
    environmentInvocation(argv, FLAGS, SELECTORS, (words) => words.filter((word) => !/^[\d.]+$/.test(word))),
  signature: /^nox > (?:Session |\* )/m,
  read(lines) {
    const results: EnvironmentResult[] = [];
    let hasRecapHeading = false;
    let isClosed = false;
    lines.forEach((text, line) => {
      if (/^nox > Ran (?:multiple|\d+) sessions/.test(text)) hasRecapHeading = true;
      if (text.startsWith("nox > Running session ")) isClosed = false;
      const recap = RECAP.exec(text);
      const [, name, word = ""] = recap ?? RESULT.exec(text) ?? [];
      if (!name) return;
      results.push({ name, outcome: OUTCOMES[word] ?? "failed", line });
      // A lone session has no recap. A recap without its heading may have lost lines.
      isClosed = recap ? hasRecapHeading : results.length === 1;
    });
    const reading = readEnvironments(results, isClosed ? "summary" : "progress");
    return reading ? [reading] : [];
  },
  failureSamples: ["nox > Session tests failed.", "nox > Command pytest failed with exit code 1"],
};
