import { flagValue, hasFlag, splitArguments, writtenFlags } from "../arguments.ts";
import type { Invocation, Reading, Runner } from "../runner.ts";
import { packageTargets } from "./go-arguments.ts";
import { diagnosticOf, names } from "./problems.ts";
import { STATICCHECK_CODE } from "./staticcheck.ts";

const VALUED = `-c --config -D --disable -E --enable --enable-only --default -j --concurrency --timeout --deadline
  --build-tags --modules-download-mode --issues-exit-code --max-issues-per-linter --max-same-issues --new-from-rev
  --new-from-patch --new-from-merge-base --path-prefix --path-mode --out-format --color --go -p --presets -e --exclude
  --exclude-dirs --exclude-files --skip-dirs --skip-files --output.text.path --output.json.path --output.tab.path
  --output.checkstyle.path --output.junit-xml.path --output.sarif.path --output.html.path`;
const FILTERS = ["--enable-only", "--disable-all", "--fast", "--fast-only", "-D", "--disable"];
const NEW_ONLY = ["-n", "--new", "--new-from-rev", "--new-from-patch", "--new-from-merge-base"];

const SUMMARY = /^(?:0 issues\.|(\d+) issues:)$/;
const TIMEOUT = /^level=error msg="(?:Timeout exceeded|.*context deadline exceeded)/;
/** After one of these it may still print "0 issues.", of code that it never loaded. */
const CANNOT_RUN =
  /^(?:level=error msg="(?:Running error|\[linters_context\])|Error: can't load config|The command is terminated due to an error)/;

function match(argv: readonly string[]): Invocation | undefined {
  const parsed = splitArguments(argv.slice(1), VALUED.split(/\s+/));
  const [command, ...patterns] = parsed.positionals;
  if (command !== "run" || hasFlag(parsed, "-h", "--help")) return undefined;
  const invocation: Invocation = {
    targets: patterns.length ? packageTargets(patterns) : [],
    filters: writtenFlags(parsed, [...FILTERS, ...NEW_ONLY]).filter((flag) => !flag.endsWith(" false")),
  };
  const variants = writtenFlags(parsed, ["--build-tags", "--no-config"]);
  if (variants.length) invocation.variants = variants;
  if (hasFlag(parsed, "--fix")) invocation.rewrites = "fixes";
  if (flagValue(parsed, "--issues-exit-code") === "0") invocation.statusIsMeaningless = true;
  return invocation;
}

function read(lines: readonly string[]): Reading[] {
  const timeout = lines.findIndex((text) => TIMEOUT.test(text));
  if (timeout >= 0) return [{ outcome: "unfinished", basis: "summary", line: timeout }];
  const broken = lines.findIndex((text) => CANNOT_RUN.test(text));
  if (broken >= 0) return [{ outcome: "failed", basis: "summary", line: broken }];

  const readings: Reading[] = [];
  let files: string[] = [];
  let lastIssue = 0;
  lines.forEach((text, line) => {
    const found = diagnosticOf(text);
    if (found?.check && !STATICCHECK_CODE.test(found.check)) {
      files.push(found.file);
      lastIssue = line;
    }
    const summary = SUMMARY.exec(text);
    if (!summary) return;
    const failed = Number(summary[1] ?? 0);
    const outcome = failed ? "failed" : "passed";
    readings.push({ outcome, basis: "summary", line, counts: { failed }, ...names(failed ? files : []) });
    files = [];
  });
  // Version 1 prints no summary.
  if (files.length) {
    const counts = { failed: files.length };
    readings.push({ outcome: "failed", basis: "progress", line: lastIssue, counts, ...names(files) });
  }
  return readings;
}

export const golangciLint: Runner = {
  name: "golangci-lint",
  kind: "lint",
  aliases: ["golangci"],
  languages: ["go"],
  silentOnSuccess: true,
  programs: ["golangci-lint"],
  match,
  signature: /^0 issues\.$|^\d+ issues:\n\* \w+: \d|^[^\s:]+\.go:\d+:\d+: .+ \((?!compile\))[a-z][a-z\d_]{2,30}\)$/m,
  failureSamples: ["tax/tax.go:5:24: Error return value of `os.Remove` is not checked (errcheck)", "1 issues:"],
  read,
};
