import type { Runner } from "../runner.ts";

const PROBLEM =
  /^(\S.{0,300}?):\d+: (?:trailing whitespace|space before tab|new blank line at EOF|leftover conflict marker|indent with spaces|tab in indent)/;

/** `git diff --check` looks for stray whitespace and conflict markers. */
export const gitDiffCheck: Runner = {
  name: "git diff --check",
  kind: "lint",
  formatter: true,
  silentOnSuccess: true,
  programs: ["git"],
  match: (argv) => (argv.includes("diff") && argv.includes("--check") ? { targets: [], filters: [] } : undefined),
  failureSamples: ["cart.py:2: trailing whitespace."],
  read(lines) {
    const files = lines.flatMap((text) => PROBLEM.exec(text)?.[1] ?? []);
    if (!files.length) return [];
    const line = lines.findLastIndex((text) => PROBLEM.test(text));
    return [
      {
        outcome: "failed",
        basis: "progress",
        line,
        counts: { failed: files.length },
        failures: [...new Set(files)].slice(0, 200),
      },
    ];
  },
};
