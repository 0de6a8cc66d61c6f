import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { CTEST_RESULT, CTEST_SUMMARY } from "./ctest.ts";

const RESULT = /^\[ +(OK|FAILED) +\] ([\w/]+\.[\w/]+)(?:,.*?)?( \(\d+ ms\))?$/;
const RAN = /^\[={10}\] (\d+) tests? from \d+ test (?:suite|case)s? ran\./;
const TALLY = /^\[ {2}(PASSED|FAILED|SKIPPED) +\] (\d+) tests?[.,]/;
const KEYS = { PASSED: "passed", FAILED: "failed", SKIPPED: "skipped" } as const;

/** Test binaries have any name, so only their output gives them away. */
export const googletest: Runner = {
  name: "googletest",
  kind: "tests",
  aliases: ["gtest"],
  languages: ["c"],
  programs: [],
  match: () => undefined,
  signature: /^\[(?:={10}\] (?:Running )?\d{1,9} tests? from | {2}(?:PASSED|FAILED) {2}\] \d{1,9} tests?[.,])/m,
  failureSamples: ["[  FAILED  ] Calc.Adds (0 ms)", "calc_test.cc:3: Failure", " 1 FAILED TEST"],
  read(lines) {
    // CTest repeats the output of the binaries that it runs, and counts them itself.
    if (lines.some((text) => CTEST_RESULT.test(text) || CTEST_SUMMARY.test(text))) return [];
    const log = new RunLog();
    let closing = false;
    lines.forEach((text, line) => {
      const [, result, name, timed] = RESULT.exec(text) ?? [];
      const [, word, digits] = TALLY.exec(text) ?? [];
      const ran = RAN.exec(text)?.[1];
      if (ran) {
        // "PASSED" follows in a failing run too, and `--gtest_brief` prints no count of failures after it.
        if (log.failing) log.close("failed", line);
        else log.close(ran === "0" ? "empty" : "passed", line);
        closing = true;
      } else if (word === "PASSED" || word === "FAILED" || word === "SKIPPED") {
        const last = closing ? log.last : undefined;
        if (last) {
          last.counts = { ...last.counts, [KEYS[word]]: Number(digits) };
          if (word === "FAILED") log.overrule("failed", line);
          else if (word === "PASSED" && digits === "0" && last.outcome === "passed") last.outcome = "empty";
        } else if (word === "FAILED") log.failed(line);
        else if (word === "PASSED" && digits !== "0") log.passed(line);
      } else if (result === "OK") log.passed(line, name);
      else if (result && timed) log.failed(line, name);
      else if (result || /^ *\d+ FAILED TESTS?$/.test(text)) log.recap(line, name);
      else if (text.startsWith("[==========] Running")) closing = false;
    });
    return log.finish();
  },
};
