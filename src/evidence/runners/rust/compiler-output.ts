import { RunLog } from "../run-log.ts";
import type { Reading } from "../runner.ts";
import { COULD_NOT_COMPILE } from "./cargo.ts";

export const COMPILER_FAILURES = [
  "error[E0308]: mismatched types",
  "error: could not compile `a` (lib) due to 1 previous error",
];

const FINISHED = /^ *Finished `?([\w-]+)`? (?:profile )?\[[a-z +]+\] target\(s\) in /;
const CODED_ERROR = /^(?:(\S+\.rs):\d+:\d+: error\b|error\[E\d{4}\]: )/;
const LOCATION = /^ *--> (\S+\.rs):\d+/;
const WARNINGS = /^warning: `[\w-]+` \([^()]+\) generated (\d+) warnings?(?: \((\d+) duplicates?\))?/;
const CLIPPY_NOTE = /^ *= (?:help|note): .*(?:rust-clippy|clippy::)/;

/** Reads what cargo prints while compiling, which is the same for build, check and clippy. */
export function readCompilation(lines: readonly string[], subcommand: "build" | "check" | "clippy"): Reading[] {
  const log = new RunLog();
  let warnings = 0;
  let inError = false;
  let deniedByClippy = false;
  for (const [line, text] of lines.entries()) {
    const profile = FINISHED.exec(text)?.[1];
    const coded = CODED_ERROR.exec(text);
    const warned = WARNINGS.exec(text);
    const file = LOCATION.exec(text)?.[1];
    if (/^(?:error|warning)\b/.test(text)) inError = text.startsWith("error");

    if (profile) {
      // The test profile is `cargo test` at work: a build, but no sign that check or clippy ran.
      if (profile !== "test" || subcommand === "build") log.close("passed", line, warnings ? { warnings } : undefined);
      warnings = 0;
      deniedByClippy = false;
    } else if (COULD_NOT_COMPILE.test(text)) {
      // Code that clippy rejects still builds.
      if (deniedByClippy && subcommand !== "clippy") log.discard();
      else if (log.failing || log.last?.outcome !== "failed") log.close("failed", line);
    } else if (coded) {
      log.failed(line, coded[1]);
    } else if (warned) warnings += Number(warned[1]) - Number(warned[2] ?? 0);
    else if (file && inError && lines[line - 1]?.startsWith("error")) log.failed(line - 1, file);
    else if (inError && CLIPPY_NOTE.test(text)) deniedByClippy = true;
    // Programs print errors after the build is over: a failing doctest, or a test of a macro.
    else if (/^(?:test result: |---- .* ----$)/.test(text)) log.discard();
  }
  if (deniedByClippy && subcommand !== "clippy") log.discard();
  return log.finish();
}

/**
 * The readings of the tests, or the compile errors that kept them from running. Cargo builds every test
 * binary before it runs one, so errors beside test results are another command's.
 */
export function orCompileErrors(readings: Reading[], lines: readonly string[]): Reading[] {
  return readings.length ? readings : readCompilation(lines, "build").filter(({ outcome }) => outcome === "failed");
}
