import { type FlagTable, invocationOf } from "../arguments.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { taskArguments } from "./mix.ts";

const FILTERS =
  "--only --checks -c --ignore --ignore-checks -i --checks-with-tag --checks-without-tag --files-excluded".split(" ");
const FLAGS: FlagTable = {
  valued: [
    ...FILTERS,
    ..."--format --config-file --config-name -C --min-priority --files-included --enable-disabled-checks".split(" "),
    "--working-dir",
  ],
  inert: ["-h", "-v", "--watch"],
  filters: FILTERS,
  targets: ["--files-included"],
  variants: ["--strict"],
  statusIsMeaningless: ["--mute-exit-status"],
};

/** A location (`lib/a.ex:3`) asks for an explanation. */
const NO_CHECK = /^(?:explain|categories|info|version|help|gen\.\w+)$|\.exs?:\d/;
const SUMMARY = /^\d+ mods\/funs, found (.+)\.$/;
const ISSUE = /^(?:┃ +|\[[CDFRW]\] [↑↗→↘↓] )(\S+?\.exs?):\d+(?::\d+)? /;

export const credo: Runner = {
  name: "credo",
  kind: "lint",
  aliases: ["mix credo"],
  languages: ["elixir"],
  programs: ["mix"],
  match(argv) {
    const args = taskArguments(argv, "credo");
    if (!args || NO_CHECK.test(args[0] ?? "")) return undefined;
    if (args[0] === "diff") return { targets: [], filters: ["diff"] };
    const invocation = invocationOf(args[0] === "suggest" || args[0] === "list" ? args.slice(1) : args, FLAGS);
    return invocation && { ...invocation, targets: invocation.targets.filter((target) => target !== ".") };
  },
  signature: /^\d{1,9} mods\/funs, found |^┃ \[[CDFRW]\] [↑↗→↘↓] /m,
  failureSamples: ["┃ [W] ↗ There should be no calls to `IO.inspect/1`.", "3 mods/funs, found 1 warning."],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const found = SUMMARY.exec(text)?.[1];
      const file = ISSUE.exec(text)?.[1];
      if (found) {
        const failed = (found.match(/\d+/g) ?? []).reduce((sum, digits) => sum + Number(digits), 0);
        if (failed) log.close("failed", line, { failed });
        else log.close(lines[line - 1]?.endsWith(" on 0 files)") ? "empty" : "passed", line, { failed });
      } else if (file || /^┃ \[[CDFRW]\] /.test(text)) log.failed(line, file);
    });
    return log.finish();
  },
};
