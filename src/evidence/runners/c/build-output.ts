import { RunLog } from "../run-log.ts";
import type { Reading } from "../runner.ts";

/** Targets that run something other than the compiler. */
export const NOT_A_BUILD = /^(?:test|check|run_tests|clean|help|lint|tidy|format|benchmark)$/i;

export const BUILD_FAILURES = [
  "/a/a.c:3:9: error: expected expression",
  "FAILED: CMakeFiles/a.dir/a.c.o",
  "ninja: build stopped: subcommand failed.",
  "make[2]: *** [CMakeFiles/a.dir/build.make:76: CMakeFiles/a.dir/a.c.o] Error 1",
];

const COMPILER_ERROR = /^(\S+\.(?:c|cc|cpp|cxx|cu|h|hh|hpp|m|mm)):\d+:\d+: (?:fatal )?error: /;
const MAKE_ERROR = /^g?make(?:\[\d+\])?: \*\*\* \[.*CMakeFiles\/([^/]+)\.dir\/.*\] Error \d+$/;
const NINJA_STOPPED = /^ninja: (?:build stopped: (interrupted)?|error: )/;
const NINJA_STEP = /^\[(\d+)\/(\d+)\] (?:Building|Linking|Compiling|Generating|Creating|CC|CXX|LINK|AR)\b/;

/** Reads Ninja's output and that of CMake's makefiles. Neither closes a good build with a verdict. */
export function readBuild(lines: readonly string[]): Reading[] {
  const log = new RunLog();
  let done: Reading | undefined;
  let otherTargetFailed = false;
  for (const [line, text] of lines.entries()) {
    const file = COMPILER_ERROR.exec(text)?.[1];
    const target = MAKE_ERROR.exec(text)?.[1];
    const stopped = NINJA_STOPPED.exec(text);
    const step = NINJA_STEP.exec(text);
    if (/^FAILED: (?:\[code=\d+\] )?(?:CMakeFiles\/(?:test|check)\b|meson-internal__test)/.test(text))
      otherTargetFailed = true;
    else if (file) log.failed(line, file);
    else if (stopped?.[1]) log.close("unfinished", line);
    else if ((stopped && !otherTargetFailed) || (target && !NOT_A_BUILD.test(target))) {
      // Each level of make repeats the error.
      if (log.failing || log.last?.outcome !== "failed") log.close("failed", line);
      done = undefined;
    } else if (text === "ninja: no work to do." || text.startsWith("[100%] Built target ")) {
      done = { outcome: "passed", basis: "summary", line };
    } else if (step) {
      // Ninja prints the last step before it knows whether that step failed.
      done = step[1] === step[2] ? { outcome: "passed", basis: "progress", line } : undefined;
    }
  }
  const readings = log.finish();
  return done && !readings.length ? [done] : readings;
}
