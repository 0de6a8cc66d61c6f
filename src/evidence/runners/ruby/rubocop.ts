import { type FlagTable, invocationOf } from "../arguments.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";

const FLAGS: FlagTable = {
  valued:
    "--only --except -c --config -f --format -o --out -r --require --plugin --fail-level -C --cache --cache-root -s --stdin".split(
      " ",
    ),
  inert:
    "-h -v -V -L --list-target-files --show-cops --show-docs-url --init --auto-gen-config --regenerate-todo --lsp".split(
      " ",
    ),
  filters: ["--only", "--except", "-l", "--lint"],
  stopsEarly: ["-F", "--fail-fast"],
  fixes: "-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-correct-all --fix-layout".split(" "),
};

const SUMMARY = /^(\d+) files? inspected, (no|\d+) offenses? detected(?:, (\d+) offenses? corrected)?/;
const OFFENSE = /^(\S+):\d+:\d+: [RCWEF]: (?!\[Corrected\])(?:\[Correctable\] )?[A-Z]\w+\/\w/;

export const rubocop: Runner = {
  name: "rubocop",
  kind: "lint",
  languages: ["ruby"],
  programs: ["rubocop"],
  match(argv) {
    const invocation = invocationOf(argv.slice(1), FLAGS);
    return invocation && { ...invocation, targets: invocation.targets.filter((target) => !/^\.\/?$/.test(target)) };
  },
  signature: /^\d{1,9} files? inspected, (?:no|\d{1,9}) offenses? detected/m,
  failureSamples: [
    "lib/a.rb:4:6: C: Style/StringLiterals: Prefer single quotes.",
    "1 file inspected, 1 offense detected",
  ],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const summary = SUMMARY.exec(text);
      const file = OFFENSE.exec(text)?.[1];
      if (file) log.failed(line, file);
      if (!summary) return;
      const groups = Number(summary[1]);
      const failed = summary[2] === "no" ? 0 : Number(summary[2]) - Number(summary[3] ?? 0);
      if (failed) log.close("failed", line, { failed, groups });
      else log.close(groups ? "passed" : "empty", line, { failed, groups });
    });
    return log.finish();
  },
};
