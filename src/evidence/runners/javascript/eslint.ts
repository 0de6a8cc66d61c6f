import type { Reading, Runner } from "../runner.ts";
import { type Flags, matchCommand, matchPlain } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `-c --config --ext -f --format -o --output-file --rule --rulesdir --plugin --parser --parser-options --env
    --global --ignore-path --ignore-pattern --cache-location --cache-file --cache-strategy --fix-type --flag
    --resolve-plugins-relative-to --report-unused-disable-directives-severity --report-unused-inline-configs
    --stdin-filename --concurrency --suppress-rule --suppressions-location --dir --file`,
  inert: "-v --init --print-config --env-info --inspect-config --fix-dry-run --stdin --mcp",
  variants: "--no-eslintrc --no-config-lookup",
  fixes: "--fix",
  targets: "--dir --file",
};

const TOTAL = /^✖ \d+ problems? \((\d+) errors?, (\d+) warnings?\)$/;
const FILE = /^(?:\.?\/|\w:\\).*\.\w+$/;
const ERROR = /^ *\d+:\d+ {2,}(?:error {2}|Error: )/;

const REPORT: Report = {
  row(text) {
    if (text === "✔ No ESLint warnings or errors") return { key: "total", conclusive: true };
    const total = TOTAL.exec(text);
    if (!total) return undefined;
    return { key: "total", counts: { failed: Number(total[1]), warnings: Number(total[2]) }, conclusive: true };
  },
  failure: /^eslint error in (.*)/,
  fatal:
    /^ESLint found too many warnings|^Oops! Something went wrong! :\($|^ *[1-9]\d* errors? and \d+ warnings? potentially fixable with the `--fix`/,
};

/** A file is named once, above its problems, so each error is given the name before it is read. */
function read(lines: readonly string[]): Reading[] {
  let file = "";
  const named = lines.map((text) => {
    if (FILE.test(text)) file = text;
    return ERROR.test(text) ? `eslint error in ${file}` : text;
  });
  return readReport(named, REPORT);
}

export const eslint: Runner = {
  name: "eslint",
  kind: "lint",
  languages: ["javascript"],
  silentOnSuccess: true,
  programs: ["eslint", "eslint_d", "next"],
  match: (argv) => (argv[0] === "next" ? matchCommand(argv, FLAGS, "lint") : matchPlain(argv, FLAGS)),
  signature:
    /^✖ \d+ problems? \(\d+ errors?, |^ESLint(?: found too many warnings|: \d)|^✔ No ESLint warnings|^ {1,6}\d+:\d+ {2,6}error {2}|^ {0,2}\d+ errors? and \d+ warnings? potentially fixable/m,
  failureSamples: ["  1:1  error  Unexpected 'debugger' statement  no-debugger", "✖ 3 problems (2 errors, 1 warning)"],
  read,
};
