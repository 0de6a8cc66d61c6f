import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { foundNoFiles, pointedFile, readProblems } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags(`--project --python --venv --typeshed --extra-search-path --python-version --target-version
    --python-platform --platform -c --config --config-file --output-format --error --warn --ignore --exclude --color
    --baseline`),
  inert: ["-W", "--watch", "--add-ignore"],
  fixes: ["--fix"],
  statusIsMeaningless: ["--exit-zero"],
};

const HEADING = /^(error|warning)\[[a-z-]+\]: /;
const CONCISE = /^(\S.{0,300}?\.(?:pyi?|ipynb)):\d+:\d+: (error|warning)\[[a-z-]+\] /;
const PASSED = "All checks passed!";

export const ty: Runner = {
  name: "ty",
  kind: "types",
  languages: ["python"],
  programs: ["ty"],
  match: (argv) => pythonInvocation(argv.slice(1), FLAGS, "check"),
  signature:
    /^Found \d{1,9} diagnostics?$|^error\[[a-z-]{1,60}\]: .{1,900}\n {1,8}--> \S{1,300}\.pyi?:|^\S{1,300}\.pyi?:\d{1,9}:\d{1,9}: error\[/m,
  read(lines) {
    // ruff passes with the same words, so beside a count of ty's own they are not ty's.
    const hasDiagnostics = lines.some((text) => /^Found \d+ diagnostics?$/.test(text));
    let warnings = 0;
    return readProblems(lines, {
      problem(text, line) {
        const concise = CONCISE.exec(text);
        const file = concise?.[1] ?? pointedFile(lines[line + 1]);
        const severity = concise?.[2] ?? HEADING.exec(text)?.[1];
        if (file && severity === "warning") warnings++;
        return severity === "error" ? file : undefined;
      },
      verdict(text, line, errors) {
        if (text === PASSED && !hasDiagnostics) return { outcome: foundNoFiles(lines, line) ? "empty" : "passed" };
        const total = Number(/^Found (\d+) diagnostics?$/.exec(text)?.[1]);
        if (!total) return undefined;
        const counts = { failed: errors, warnings };
        const sawAll = errors + warnings === total;
        warnings = 0;
        // The total mixes errors with warnings, so alone it decides nothing.
        if (!sawAll) return errors ? { outcome: "failed" } : undefined;
        return { outcome: errors ? "failed" : "passed", counts };
      },
    });
  },
  failureSamples: ["error[invalid-assignment]: Object of type `str` is not assignable to `int`", "Found 1 diagnostic"],
};
