import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { taskInvocation } from "./mix.ts";

const FLAGS = { valued: ["--format"], inert: ["--plt"], statusIsMeaningless: ["--ignore-exit-status"] };

const TOTAL = /^Total errors: (\d+), Skipped: (\d+)/;
const VERDICT = /^done \((passed successfully|warnings were emitted)\)$/;
const WARNING = /^(\S+\.(?:ex|erl)):\d+(?::\d+)?:[a-z][a-z_]+(?: |$)/;

export const dialyzer: Runner = {
  name: "dialyzer",
  kind: "types",
  aliases: ["mix dialyzer", "dialyxir"],
  languages: ["elixir"],
  compiles: true,
  programs: ["mix"],
  match: (argv) => taskInvocation(argv, "dialyzer", FLAGS),
  signature: /^(?:Total errors: \d{1,9}, Skipped: |done \((?:passed successfully|warnings were emitted)\)$)/m,
  failureSamples: ["lib/a.ex:3:7:no_return", "Total errors: 1, Skipped: 0", "done (warnings were emitted)"],
  read(lines) {
    const log = new RunLog();
    // The total comes before the warnings, and includes those that an ignore file skips.
    let total: { line: number; failed: number } | undefined;
    for (const [line, text] of lines.entries()) {
      const counted = TOTAL.exec(text);
      const verdict = VERDICT.exec(text)?.[1];
      const file = WARNING.exec(text)?.[1];
      if (counted) total = { line, failed: Number(counted[1]) - Number(counted[2]) };
      else if (file) log.failed(line, file);
      else if (verdict) {
        log.close(verdict === "passed successfully" ? "passed" : "failed", line, total && { failed: total.failed });
        total = undefined;
      }
    }
    if (total) log.close(total.failed ? "failed" : "passed", total.line, { failed: total.failed });
    return log.finish();
  },
};
