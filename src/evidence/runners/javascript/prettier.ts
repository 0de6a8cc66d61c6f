import { hasFlag } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { type Flags, invocation, parse } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `--config --config-precedence --ignore-path --plugin --parser --log-level --cache-location --cache-strategy
    --stdin-filepath --trailing-comma --arrow-parens --end-of-line --prose-wrap --quote-props --object-wrap
    --embedded-language-formatting --html-whitespace-sensitivity`,
  inert: "-v --file-info --find-config-path --support-info",
};

const CLEAN = /^All matched files use Prettier code style!$|^\[warn\] Code style issues fixed in /;

const REPORT: Report = {
  opens: /^Checking formatting\.\.\.$/,
  row: (text) => (CLEAN.test(text) ? { key: "verdict", conclusive: true } : undefined),
  failure: /^\[warn\] (\S+\.\w+)$|^\[error\] (\S+): SyntaxError: /,
  // It can call "all matched files" clean after it failed to find or parse some.
  fatal:
    /^\[warn\] Code style issues found in |^Error occurred when checking code style|^\[error\] (?:No files matching the pattern|\S+: SyntaxError: )/,
};

export const prettier: Runner = {
  name: "prettier",
  kind: "lint",
  languages: ["javascript", "styles", "docs"],
  formatter: true,
  programs: ["prettier"],
  match(argv) {
    const parsed = parse(argv.slice(1), FLAGS);
    const found = invocation(
      parsed,
      FLAGS,
      parsed.positionals.filter((word) => !word.startsWith("!")),
    );
    if (found && hasFlag(parsed, "-w", "--write")) return { ...found, rewrites: "layout" };
    // With none of these it only prints the formatted text.
    return hasFlag(parsed, "-c", "--check", "-l", "--list-different") ? found : undefined;
  },
  signature: /^Checking formatting\.\.\.$|^All matched files use Prettier|^\[warn\] Code style issues /m,
  failureSamples: ["[warn] Code style issues found in the above file. Run Prettier with --write to fix."],
  read: (lines) => readReport(lines, REPORT),
};
