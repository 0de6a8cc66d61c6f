import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { readProblems, type Verdict } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags(`-p --project --level --pythonpath --pythonplatform --pythonversion -t --typeshedpath -v --venvpath
    --threads --baselinefile --baselinemode --gitlabcodequality`),
  inert: flags("-w --watch --createstub --verifytypes --writebaseline"),
};

const PROBLEM = /^ {0,4}(\S.{0,300}?\.(?:pyi?|ipynb)):\d+:\d+ - error: /;
/** basedpyright says "notes". */
const SUMMARY = /^(\d+) errors?, (\d+) warnings?, \d+ (?:informations?|infos?|notes?)$/;

export const pyright: Runner = {
  name: "pyright",
  kind: "types",
  aliases: ["basedpyright"],
  languages: ["python"],
  programs: ["pyright", "basedpyright"],
  match: (argv) => pythonInvocation(argv.slice(1), FLAGS),
  signature:
    /^\d{1,9} errors?, \d{1,9} warnings?, \d{1,9} (?:informations?|notes?)$|^ {2}\S{1,300}\.pyi?:\d{1,9}:\d{1,9} - error: /m,
  read: (lines) =>
    readProblems(lines, {
      problem: (text) => PROBLEM.exec(text)?.[1],
      verdict(text, line) {
        const summary = SUMMARY.exec(text);
        if (summary) return verdictOf(summary[1], summary[2]);
        const errors = /^ +"errorCount": (\d+),$/.exec(text)?.[1];
        if (!errors || !lines[line - 1]?.includes('"filesAnalyzed"')) return undefined;
        return verdictOf(errors, /"warningCount": (\d+)/.exec(lines[line + 1] ?? "")?.[1]);
      },
    }),
  failureSamples: ["1 error, 0 warnings, 0 informations", '  /project/app.py:1:14 - error: "x" is not defined'],
};

/** Whether warnings fail the run is a setting, but "no type errors" is true either way. */
function verdictOf(errors = "0", warnings = "0"): Verdict {
  const counts = { failed: Number(errors), warnings: Number(warnings) };
  return { outcome: counts.failed ? "failed" : "passed", counts };
}
