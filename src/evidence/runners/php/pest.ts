import { countWords, outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { scriptArguments } from "./php.ts";
import { phpunitInvocation, readPhpunit } from "./phpunit.ts";

/** Jest's line is alike, but ends in a total. */
const SUMMARY = /^ *Tests: +\d+ [a-z]+(?:, \d+ (?!total)[a-z]+)*(?: \(\d+ assertions?\))?$/;
const FAILURE = /^ *FAILED {2}(\S+ > .+?)(?: {2}|$)/;
/** Tests that passed with a remark are counted under the remark. */
const MEANINGS = {
  passed: "passed",
  risky: "passed",
  deprecated: "passed",
  warning: "passed",
  warnings: "passed",
  notice: "passed",
  notices: "passed",
  failed: "failed",
  skipped: "skipped",
  incomplete: "skipped",
  todo: "skipped",
  todos: "skipped",
  assertion: "assertions",
  assertions: "assertions",
} as const;

/** Also `artisan test`, which prints in the same way. */
export const pest: Runner = {
  name: "pest",
  kind: "tests",
  aliases: ["artisan test"],
  languages: ["php"],
  programs: ["pest", "artisan", "php"],
  match(argv) {
    const artisan = scriptArguments(argv, "artisan");
    return phpunitInvocation(artisan?.[0] === "test" ? artisan.slice(1) : scriptArguments(argv, "pest"));
  },
  signature: /^ {0,4}Tests: {1,8}\d[\w, ]{1,200} \(\d{1,9} assertions?\)$/m,
  failureSamples: [
    "   FAIL  Tests\\CalcTest",
    "   FAILED  Tests\\CalcTest > adds",
    "  Tests:    1 failed, 1 passed (2 assertions)",
  ],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const name = FAILURE.exec(text)?.[1];
      if (name) log.failed(line, name);
      else if (SUMMARY.test(text)) {
        const counts = countWords(text, MEANINGS);
        log.close(outcomeOfCounts(counts), line, counts);
      } else if (/^ *INFO {2}No tests found\.$/.test(text)) log.close("empty", line);
      else if (/^ *FAIL {2}Code coverage below expected/.test(text)) log.overrule("failed", line);
    });
    const readings = log.finish();
    // `artisan test --parallel` prints as PHPUnit does.
    return readings.length ? readings : readPhpunit(lines);
  },
};
