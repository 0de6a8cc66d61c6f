import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { readProblems } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags(`-l --line-length -t --target-version --python-cell-magics --line-ranges --required-version --exclude
    --extend-exclude --force-exclude --stdin-filename --include -W --workers --config --cache-dir
    --enable-unstable-feature`),
  inert: ["-c", "--code"],
  filters: ["--line-ranges"],
};

const SUMMARY =
  /^(?:\d+ files? (?:(?:would be )?(?:reformatted|left unchanged)|(?:would fail|failed) to reformat)(?:, |\.$)){1,3}$/;
const UNFORMATTED = /(?:^| )(\d+) files? (?:would be reformatted|would fail|failed)/g;
const PROBLEM = /^(?:would reformat|error: cannot (?:format|parse:)) (.{1,300}?\.(?:pyi?|ipynb))(?::|$)/;

export const black: Runner = {
  name: "black",
  kind: "lint",
  languages: ["python"],
  formatter: true,
  programs: ["black"],
  match(argv) {
    const invocation = pythonInvocation(argv.slice(1), FLAGS);
    if (!invocation || argv.includes("--check")) return invocation;
    return argv.includes("--diff")
      ? { ...invocation, statusIsMeaningless: true }
      : { ...invocation, rewrites: "layout" };
  },
  signature:
    /^(?:All done! ✨|Oh no! 💥|would reformat \S)|^\d{1,9} files? (?:would be )?(?:reformatted|left unchanged)[\w, ]{0,100}\.$/m,
  read: (lines) =>
    readProblems(lines, {
      problem: (text) => PROBLEM.exec(text)?.[1],
      verdict(text) {
        if (text.startsWith("No Python files are present to be formatted")) return { outcome: "empty" };
        if (!text.endsWith(".") || !SUMMARY.test(text)) return undefined;
        const failed = Array.from(text.matchAll(UNFORMATTED)).reduce((sum, found) => sum + Number(found[1]), 0);
        return failed ? { outcome: "failed", counts: { failed } } : { outcome: "passed" };
      },
    }),
  failureSamples: ["would reformat app.py", "1 file would be reformatted, 1 file would be left unchanged."],
};
