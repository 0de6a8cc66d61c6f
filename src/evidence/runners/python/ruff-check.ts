import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { foundNoFiles, pointedFile, readProblems } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags(`--config --color --output-format -o --output-file --target-version --extension --select --ignore
    --extend-select --extend-ignore --per-file-ignores --extend-per-file-ignores --fixable --unfixable --extend-fixable
    --exclude --extend-exclude --cache-dir --stdin-filename --line-length`),
  // `--diff` shows only what could be fixed, and exits 0 whatever else is wrong.
  inert: flags("-w --watch --diff --add-noqa --show-files --show-settings"),
  filters: ["--select"],
  fixes: ["--fix", "--fix-only"],
  statusIsMeaningless: ["-e", "--exit-zero", "--fix-only"],
};

/** flake8 has the same layout, but its own messages start in lower case or with a quote. */
const CONCISE =
  /^(.{1,300}?\.(?:pyi?|ipynb)):(?:cell \d+:)?\d+:\d+: (?:[A-Z]{1,5}\d{3,4} [A-Z`[]|invalid-syntax:|SyntaxError:)/;
const HEADING = /^(?:[A-Z]{1,5}\d{3,4} |invalid-syntax: )/;
const FOUND = /^Found (\d+) errors?(?: \(\d+ fixed, (\d+) remaining\))?\.$/;
/** Biome and tsc close with the same "Found 2 errors." */
const OTHER_TOOL = /^Checked \d+ files? in |error TS\d/;

export const ruffCheck: Runner = {
  name: "ruff check",
  kind: "lint",
  aliases: ["ruff"],
  languages: ["python"],
  programs: ["ruff"],
  match: (argv) => pythonInvocation(argv.slice(1), FLAGS, "check"),
  signature:
    /^All checks passed!$|^\[\*\] \d{1,9} fixable with |^No fixes available \(|^Found \d{1,9} errors? \(\d{1,9} fixed, |^[A-Z]{1,5}\d{3,4} .{1,300}\n {1,8}--> \S{1,300}\.pyi?:|^\S{1,300}\.pyi?:\d{1,9}:\d{1,9}: (?:[A-Z]{1,5}\d{3,4} (?:\[\*\]|.{1,300}\n(?: {1,8}\|$|Found \d))|invalid-syntax:)/m,
  read(lines) {
    let isOtherTool = false;
    return readProblems(lines, {
      problem(text, line) {
        const file = HEADING.test(text) ? pointedFile(lines[line + 1]) : CONCISE.exec(text)?.[1];
        isOtherTool = !file && (isOtherTool || OTHER_TOOL.test(text));
        return file;
      },
      verdict(text, line) {
        if (text === "All checks passed!") return { outcome: foundNoFiles(lines, line) ? "empty" : "passed" };
        if (text === "ruff failed") return { outcome: "failed" };
        // All that `| tail -1` leaves of a failure.
        if (line === 0 && /^(?:\[\*\] \d+ fixable with |No fixes available \()/.test(text))
          return { outcome: "failed" };
        const found = isOtherTool ? null : FOUND.exec(text);
        if (!found) return undefined;
        const failed = Number(found[2] ?? found[1]);
        return { outcome: failed ? "failed" : "passed", counts: { failed } };
      },
    });
  },
  failureSamples: ["Found 2 errors.", "F401 [*] `os` imported but unused"],
};
