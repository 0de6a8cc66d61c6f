import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { readProblems } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags(`-p --package -m --module -O --output -n --num-workers --config-file --config --follow-imports
    --python-executable --python-version --platform --always-true --always-false --untyped-calls-exclude
    --deprecated-calls-exclude --disable-error-code --enable-error-code --enable-incomplete-feature --cache-dir
    --custom-typing-module --custom-typeshed-dir --exclude --junit-xml --junit-format --any-exprs-report
    --cobertura-xml-report --html-report --linecount-report --linecoverage-report --lineprecision-report --txt-report
    --xml-report --xslt-html-report --xslt-txt-report --timeout --log-file --status-file`),
  inert: ["-V", "-c", "--command"],
  targets: ["-p", "--package", "-m", "--module"],
};

/** The line number is required: argparse reports misuse as "script.py: error: ...". */
const PROBLEM = /^(\S.{0,300}?\.pyi?)(?::\d+){1,4}: error: /;
const SUCCESS = /^Success: no issues found in (\d+) source files?$/;
const FOUND =
  /^Found (\d+) errors? in \d+ files? \((?:checked (\d+) source files?|errors prevented further checking)\)$/;

export const mypy: Runner = {
  name: "mypy",
  kind: "types",
  aliases: ["dmypy"],
  languages: ["python"],
  programs: ["mypy", "dmypy"],
  match: (argv) => pythonInvocation(argv.slice(1), FLAGS, argv[0] === "dmypy" ? "run" : undefined),
  signature:
    /^Success: no issues found in \d|^Found \d{1,9} errors? in \d{1,9} files? \(|^\S{1,300}\.pyi?(?::\d{1,9}){1,4}: error: /m,
  read: (lines) =>
    readProblems(lines, {
      problem: (text) => PROBLEM.exec(text)?.[1],
      verdict(text) {
        if (text.startsWith("There are no .py[i] files in ")) return { outcome: "empty" };
        const checked = SUCCESS.exec(text)?.[1];
        if (checked) return { outcome: "passed", counts: { groups: Number(checked) } };
        const [, errors, files] = FOUND.exec(text) ?? [];
        if (!errors) return undefined;
        return { outcome: "failed", counts: { failed: Number(errors), ...(files && { groups: Number(files) }) } };
      },
    }),
  failureSamples: [
    "app.py:1: error: Incompatible types in assignment  [assignment]",
    "Found 1 error in 1 file (checked 1 source file)",
  ],
};
