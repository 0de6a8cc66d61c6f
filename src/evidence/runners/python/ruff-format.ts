import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { pointedFile, readProblems } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags(`--config --color --extension --target-version --output-format --cache-dir --stdin-filename --exclude
    --extend-exclude --line-length --range`),
  filters: ["--range"],
};

/** black's summary has the same words, and a full stop. */
const SUMMARY =
  /^(?:\d+ files? (?:would be reformatted|already formatted|reformatted|left unchanged)(?:, (?=\d)|$)){1,2}$/;
const PROBLEM = /^Would reformat: (.+)|^error: Failed to parse (.{1,300}?\.(?:pyi?|ipynb)):/;

export const ruffFormat: Runner = {
  name: "ruff format",
  kind: "lint",
  aliases: ["ruff"],
  languages: ["python"],
  formatter: true,
  programs: ["ruff"],
  match(argv) {
    const invocation = pythonInvocation(argv.slice(1), FLAGS, "format");
    if (!invocation || argv.includes("--check") || argv.includes("--diff")) return invocation;
    return { ...invocation, rewrites: "layout" };
  },
  signature:
    /^(?:\d{1,9} files? (?:would be )?reformatted, )?\d{1,9} files? (?:would be reformatted|already formatted|reformatted|left unchanged)$|^Would reformat: /m,
  read: (lines) =>
    readProblems(lines, {
      problem(text, line) {
        if (text === "unformatted: File would be reformatted") return pointedFile(lines[line + 1]);
        const found = PROBLEM.exec(text);
        return found?.[1] ?? found?.[2];
      },
      verdict(text, _line, problems) {
        if (!SUMMARY.test(text)) return undefined;
        // The summary leaves out files that could not be parsed.
        const failed = Math.max(problems, Number(/^(\d+) files? would be/.exec(text)?.[1] ?? 0));
        return failed ? { outcome: "failed", counts: { failed } } : { outcome: "passed" };
      },
    }),
  failureSamples: ["1 file would be reformatted, 1 file already formatted", "Would reformat: app.py"],
};
