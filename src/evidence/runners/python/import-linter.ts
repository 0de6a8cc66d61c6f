import type { Runner } from "../runner.ts";
import { type PythonFlags, pythonInvocation } from "./command-line.ts";
import { readProblems } from "./problems.ts";

const FLAGS: PythonFlags = { valued: ["--config", "--contract", "--cache-dir"], filters: ["--contract"] };

export const importLinter: Runner = {
  name: "import-linter",
  kind: "lint",
  aliases: ["lint-imports", "importlinter"],
  languages: ["python"],
  programs: ["lint-imports", "import-linter"],
  match: (argv) => pythonInvocation(argv.slice(1), FLAGS, argv[0] === "import-linter" ? "lint" : undefined),
  signature: /^Contracts: \d{1,9} kept, \d{1,9} broken\.$/m,
  read(lines) {
    const readings = readProblems(lines, {
      problem: (text) => /^(.+) BROKEN(?: \(\d[^)]{1,60}\))?(?: \[[^\]]{1,20}\])?$/.exec(text)?.[1],
      verdict(text) {
        if (text === "No contracts found in the configuration.") return { outcome: "empty" };
        const [, kept, broken] = /^Contracts: (\d+) kept, (\d+) broken\.$/.exec(text) ?? [];
        if (!kept) return undefined;
        const counts = { passed: Number(kept), failed: Number(broken) };
        return { outcome: counts.failed ? "failed" : counts.passed ? "passed" : "empty", counts };
      },
    });
    if (readings.length) return readings;
    // The details come after the summary, so they are what a `tail` keeps.
    const line = lines.findIndex((text) => /^Broken contracts$|^[\w.]+ is not allowed to import [\w.]+:$/.test(text));
    return line < 0 ? [] : [{ outcome: "failed", basis: "progress", line }];
  },
  failureSamples: ["Contracts: 0 kept, 1 broken.", "Layers BROKEN"],
};
