import { countWords, outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { cargoCommand, testInvocation } from "./cargo.ts";
import { orCompileErrors } from "./compiler-output.ts";

/** Never indented: nextest indents the copies that it shows. */
const SUMMARY = /^test result: (ok|FAILED)\. \d+ passed; /;
const RESULT = /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED)$/;
const QUIET_FAILURE = /^(\S+) --- FAILED$/;
const BINARY_FAILED = /^error: (?:(?:doc)?test failed, to rerun pass |\d+ targets? failed:)/;
const MEANINGS = { passed: "passed", failed: "failed", ignored: "skipped", filtered: "deselected" } as const;

/** Gives one reading for each test binary. */
export const cargoTest: Runner = {
  name: "cargo test",
  kind: "tests",
  languages: ["rust"],
  compiles: true,
  summarisesParts: true,
  programs: ["cargo"],
  match(argv) {
    const command = cargoCommand(argv, ["test", "t"]);
    return command && testInvocation(command);
  },
  signature: /^(?:test result: (?:ok|FAILED)\. \d{1,9} passed; |error: (?:doc)?test failed, to rerun pass )/m,
  failureSamples: [
    "test adds ... FAILED",
    "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
    "error: test failed, to rerun pass `--lib`",
  ],
  read(lines) {
    const log = new RunLog();
    let failureRead = false;
    let listing = false;
    lines.forEach((text, line) => {
      const verdict = SUMMARY.exec(text)?.[1];
      const [, name, result] = RESULT.exec(text) ?? [];
      const quiet = QUIET_FAILURE.exec(text)?.[1];
      listing = text === "failures:" || (listing && text.startsWith("    "));
      if (verdict) {
        const counts = countWords(text, MEANINGS);
        log.close(verdict === "ok" ? outcomeOfCounts(counts) : "failed", line, counts);
        failureRead ||= verdict !== "ok";
      } else if (result === "ok") log.passed(line, name);
      else if (result || quiet) log.failed(line, name ?? quiet);
      else if (listing && text !== "failures:") log.failed(line, text.trim());
      else if (BINARY_FAILED.test(text) && !failureRead) {
        // A binary that crashes prints no summary.
        log.close("failed", line);
        failureRead = true;
      }
    });
    return orCompileErrors(log.finish(), lines);
  },
};
