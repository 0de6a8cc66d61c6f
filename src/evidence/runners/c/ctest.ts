import { type FlagTable, invocationOf } from "../arguments.ts";
import { outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";

const FILTERS = "-R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -I --tests-information".split(
  " ",
);
const FLAGS: FlagTable = {
  valued: [...FILTERS, "--test-dir", "--preset", "-C", "--build-config"],
  inert: ["-h", "-N", "--show-only", "--list-presets", "--print-labels"],
  filters: [...FILTERS, "--rerun-failed"],
  variants: ["--preset", "-C", "--build-config"],
  stopsEarly: ["--stop-on-failure"],
};

export const CTEST_RESULT = /^ *\d+\/\d+ Test +#\d+: (\S+) [. ]*(?:\*\*\*)?([A-Z][a-z]+(?: Run(?: \(Disabled\))?)?)/;
export const CTEST_SUMMARY = /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/;
const LISTED = /^\s+\d+ - (\S+) \(([A-Za-z ]+)\)/;

export const ctest: Runner = {
  name: "ctest",
  kind: "tests",
  languages: ["c"],
  programs: ["ctest"],
  match(argv) {
    const invocation = invocationOf(argv.slice(1), FLAGS);
    // It takes no paths, so any other word is some flag's value. `--test-dir` is where the build is, not a scope.
    return invocation && { ...invocation, targets: [] };
  },
  signature:
    /^\d{1,3}% tests passed(?:, \d{1,9} tests? failed)? out of \d|^The following tests FAILED:$|^No tests were found!!!$/m,
  failureSamples: [
    "1/3 Test #1: calc .............................***Failed    0.00 sec",
    "50% tests passed, 1 tests failed out of 2",
    "The following tests FAILED:",
    "Errors while running CTest",
  ],
  read(lines) {
    const log = new RunLog();
    let skipped = 0;
    let listingFailures = false;
    lines.forEach((text, line) => {
      const [, name, result] = CTEST_RESULT.exec(text) ?? [];
      const summary = CTEST_SUMMARY.exec(text);
      const listed = LISTED.exec(text)?.[1];
      listingFailures = text === "The following tests FAILED:" || (listingFailures && listed !== undefined);
      if (summary) {
        // The total takes skipped tests for passes, and leaves disabled ones out.
        const failed = Number(summary[1] ?? 0);
        const counts = { passed: Math.max(0, Number(summary[2]) - failed - skipped), failed, skipped };
        log.close(outcomeOfCounts(counts), line, counts);
        skipped = 0;
      } else if (result === "Passed") log.passed(line, name);
      else if (result === "Skipped") skipped++;
      else if (result && !result.endsWith("(Disabled)")) log.failed(line, name);
      else if (listingFailures) log.recap(line, listed);
      else if (text === "No tests were found!!!") log.close("empty", line);
      else if (text === "Errors while running CTest" && !log.last) log.failed(line);
    });
    return log.finish();
  },
};
