import { type FlagTable, invocationOf } from "../arguments.ts";
import { outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";

const FILTERS = "-e --example -E --example-matches -t --tag -P --pattern --exclude-pattern".split(" ");
const FLAGS: FlagTable = {
  valued: [
    ...FILTERS,
    ..."-I -r --require -O --options --order --seed -f --format -o --out --deprecation-out --default-path".split(" "),
    ..."--failure-exit-code --error-exit-code".split(" "),
  ],
  inert: ["-h", "-v", "--init", "--dry-run", "--bisect"],
  filters: [...FILTERS, "--only-failures", "--next-failure", "-n"],
  stopsEarly: ["--fail-fast", "--next-failure", "-n"],
};

/** The default folder, and the optional number after `--profile`. */
const NO_TARGET = /^(?:(?:\.\/)?spec\/?|\.|\d+)$/;
const SUMMARY = /^(\d+) examples?, (\d+) failures?(?:, (\d+) pendings?)?(?:, (\d+) errors? occurred outside)?/;
const FAILED_EXAMPLE = /^rspec '?(\S+?)'? # /;
const LOAD_ERROR = /^An error occurred while loading (\S+)\.$/;
const COVERAGE_FLOOR = /^SimpleCov failed with exit \d+ due to a coverage related error/;

export const rspec: Runner = {
  name: "rspec",
  kind: "tests",
  languages: ["ruby"],
  programs: ["rspec", "rake", "rails"],
  match(argv) {
    if (argv[0] !== "rspec") return argv.length === 2 && argv[1] === "spec" ? { targets: [], filters: [] } : undefined;
    const invocation = invocationOf(argv.slice(1), FLAGS);
    return invocation && { ...invocation, targets: invocation.targets.filter((target) => !NO_TARGET.test(target)) };
  },
  signature: /^\d{1,9} examples?, \d{1,9} failures?|^rspec '?\.\/\S{1,300} # /m,
  failureSamples: [
    "     Failure/Error: expect(1).to eq 2",
    "2 examples, 1 failure",
    "rspec ./spec/a_spec.rb:3 # A adds",
  ],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const summary = SUMMARY.exec(text);
      const example = FAILED_EXAMPLE.exec(text)?.[1];
      const unloaded = LOAD_ERROR.exec(text)?.[1];
      if (summary) {
        const [failures, skipped] = [Number(summary[2]), Number(summary[3] ?? 0)];
        const counts = {
          passed: Number(summary[1]) - failures - skipped,
          failed: failures + Number(summary[4] ?? 0),
          skipped,
        };
        log.close(outcomeOfCounts(counts), line, counts);
      } else if (example) log.recap(line, example);
      // "Failure/Error:" is no sign of failure: pending examples print it too.
      else if (unloaded || / \(FAILED - \d+\)$/.test(text)) log.failed(line, unloaded);
      else if (log.last && COVERAGE_FLOOR.test(text)) log.overrule("failed", line);
    });
    return log.finish();
  },
};
