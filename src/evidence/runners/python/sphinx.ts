import type { Reading, Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";

const FLAGS: PythonFlags = {
  valued: flags(`-M -b --builder -j --jobs -d --doctree-dir -c --conf-dir -D --define -A --html-define -t --tag -w
    --warning-file`),
  variants: ["-W", "--fail-on-warning"],
};

const CLOSING =
  /^build (succeeded|finished with problems)(?:, (\d+) warnings?)?(?: \(with warnings treated as errors\))?\.$/;
const CRASHED =
  /^(?:(?:Extension|Configuration|Theme|Application|Sphinx) error(?: \([\w.]+\))?[:!]|Warning, treated as error:)$/;

export const sphinx: Runner = {
  name: "sphinx",
  kind: "build",
  aliases: ["sphinx-build"],
  languages: ["docs", "python"],
  programs: ["sphinx-build", "sphinx"],
  match(argv) {
    if (argv[1] === "-M" && (argv[2] === "clean" || argv[2] === "help")) return undefined;
    const invocation = pythonInvocation(argv.slice(1), FLAGS);
    // The first two positionals are the source and output folders.
    return invocation && { ...invocation, targets: invocation.targets.slice(2) };
  },
  signature:
    /^Running Sphinx v\d|^build (?:succeeded|finished with problems), \d{1,9} warning|^The HTML pages are in /m,
  read: (lines) =>
    lines.flatMap((text, line): Reading[] => {
      if (CRASHED.test(text)) return [{ outcome: "failed", basis: "summary", line }];
      const [, result, warnings] = CLOSING.exec(text) ?? [];
      if (!result) return [];
      const outcome = result === "succeeded" ? "passed" : "failed";
      return [{ outcome, basis: "summary", line, ...(warnings && { counts: { warnings: Number(warnings) } }) }];
    }),
  failureSamples: ["build finished with problems, 2 warnings (with warnings treated as errors).", "Extension error!"],
};
