import { hasFlag, splitArguments } from "../arguments.ts";
import { countWords } from "../reading.ts";
import type { Invocation, Reading, Runner } from "../runner.ts";
import { goArguments } from "./go-arguments.ts";
import { GOTESTSUM_DONE, testInvocation } from "./go-test.ts";
import { names } from "./problems.ts";

const VALUED = `-f --format --format-icons --hide-summary --jsonfile --jsonfile-timing-events --junitfile
  --junitfile-project-name --junitfile-testcase-classname --junitfile-testsuite-name --max-fails --packages
  --post-run-command --rerun-fails-max-failures --rerun-fails-report`;
const FAILURE = /^=== FAIL: (\S+) (\S*) ?\(|^✖ {2}(\S+)(?: \(.*\))?$/;

function match(argv: readonly string[]): Invocation | undefined {
  const dashes = argv.indexOf("--");
  const own = splitArguments(argv.slice(1, dashes < 0 ? undefined : dashes), VALUED.split(/\s+/));
  if (own.positionals[0] === "tool" || hasFlag(own, "-h", "--help", "--version", "--watch")) return undefined;
  const rest = [...own.positionals, ...(dashes < 0 ? [] : argv.slice(dashes + 1))];
  if (hasFlag(own, "--raw-command")) return { targets: [], filters: [] };
  const packages = (own.flags.get("--packages") ?? []).flatMap((list) => list.split(" "));
  // It adds `./...` only when it is given nothing at all for go test.
  const args = [...packages, ...rest];
  const invocation = testInvocation(goArguments(args.length ? args : ["./..."]));
  return invocation && hasFlag(own, "--max-fails") ? { ...invocation, stopsEarly: true } : invocation;
}

function read(lines: readonly string[]): Reading[] {
  const readings: Reading[] = [];
  let failures: string[] = [];
  let lastFailure = 0;
  for (const [line, text] of lines.entries()) {
    const failure = FAILURE.exec(text);
    if (failure) {
      failures.push(failure[2] || failure[1] || failure[3] || "");
      lastFailure = line;
    }
    const done = GOTESTSUM_DONE.exec(text);
    if (!done) continue;
    // After reruns the totals include failures that a later attempt cleared: only the exit status can tell.
    if (done[1]) return [];
    const found = countWords(text, { skipped: "skipped", failure: "failed", failures: "failed" });
    const { failed = 0, skipped = 0 } = found;
    const errors = countWords(text, { error: "failed", errors: "failed" }).failed ?? 0;
    const passed = Math.max(0, Number(done[2]) - failed - skipped);
    const outcome = failed + errors ? "failed" : passed ? "passed" : "empty";
    const counts = { passed, failed: failed || errors, skipped };
    readings.push({ outcome, basis: "summary", line, counts, ...names(outcome === "failed" ? failures : []) });
    failures = [];
  }
  if (failures.length && !readings.length) {
    readings.push({ outcome: "failed", basis: "progress", line: lastFailure, ...names(failures) });
  }
  return readings;
}

export const gotestsum: Runner = {
  name: "gotestsum",
  kind: "tests",
  aliases: ["go test"],
  languages: ["go"],
  compiles: true,
  programs: ["gotestsum"],
  match,
  signature: /^DONE (?:\d+ runs, )?\d+ tests?\b.* in \d|^=== FAIL: /m,
  failureSamples: ["=== FAIL: tax TestRate (0.00s)", "DONE 6 tests, 1 skipped, 2 failures in 1.631s"],
  read,
};
