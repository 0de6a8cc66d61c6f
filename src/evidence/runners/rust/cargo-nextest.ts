import { countWords, outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { cargoCommand, testInvocation } from "./cargo.ts";
import { orCompileErrors } from "./compiler-output.ts";

const FILTERS = ["-E", "--filterset", "--filter-expr", "--partition"];
const VALUED = [
  "-P --cargo-profile --build-jobs --test-threads --retries --max-fail --run-ignored --no-tests --failure-output",
  "--success-output --status-level --final-status-level --show-progress --config-file --tool-config-file",
  "--archive-file --workspace-remap --cargo-message-format --message-format-version --stress-count",
].flatMap((words) => words.split(" "));

const SUMMARY = /^ *Summary \[ *[\d.]+s\] \d+(\/\d+)? tests? run: (.*)/;
/** Retries (`TRY 1 FAIL`) are left out, since a later try may pass. */
const RESULT = /^ *(PASS|FAIL|TIMEOUT|ABORT|SIG[A-Z]+) \[ *[\d.]+s\] (?:\([ \d/─]+\) )?(\S.*)/;
const MEANINGS = { passed: "passed", failed: "failed", timed: "failed", exec: "failed", skipped: "skipped" } as const;

export const cargoNextest: Runner = {
  name: "cargo nextest",
  kind: "tests",
  aliases: ["nextest"],
  languages: ["rust"],
  compiles: true,
  programs: ["cargo", "cargo-nextest"],
  match(argv) {
    const command = cargoCommand(argv, ["nextest"], [...VALUED, ...FILTERS]);
    const action = command?.args.positionals.shift();
    return command && (action === "run" || action === "r") ? testInvocation(command, FILTERS) : undefined;
  },
  signature: /^ {0,12}(?:Summary \[ {0,8}[\d.]{1,12}s\] [\d/]{1,20} tests? run: |Nextest run ID )/m,
  failureSamples: [
    "        FAIL [   0.011s] calc::api adds",
    "     Summary [   0.020s] 2 tests run: 1 passed, 1 failed, 0 skipped",
    "error: test run failed",
  ],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const [, stoppedShort, tally] = SUMMARY.exec(text) ?? [];
      const [, result, name] = RESULT.exec(text) ?? [];
      if (tally) {
        const counts = countWords(tally, MEANINGS);
        log.close(stoppedShort && !counts.failed ? "unfinished" : outcomeOfCounts(counts), line, counts);
      } else if (result === "PASS") log.passed(line, name);
      else if (result) log.recap(line, name);
      else if (text === "error: test run failed" && !log.last) log.close("failed", line);
    });
    return orCompileErrors(log.finish(), lines);
  },
};
