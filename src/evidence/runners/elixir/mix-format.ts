import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { taskInvocation } from "./mix.ts";

const FLAGS = {
  valued: ["--dot-formatter", "--stdin-filename"],
  fixes: ["--migrate"],
  statusIsMeaningless: ["--no-exit"],
};

const FAILED = /^(?:\*\* \(Mix\) )?mix format failed (?:due to --check-formatted|for file: (\S+))/;
const UNFORMATTED = /^(?: {2}\* )?(\S+\.(?:exs?|heex))$/;

export const mixFormat: Runner = {
  name: "mix format",
  kind: "lint",
  languages: ["elixir"],
  formatter: true,
  silentOnSuccess: true,
  programs: ["mix"],
  match(argv) {
    const invocation = taskInvocation(argv, "format", FLAGS);
    if (!invocation || argv.includes("--check-formatted")) return invocation;
    return argv.includes("--dry-run") ? undefined : { rewrites: "layout", ...invocation };
  },
  signature: /^(?:\*\* \(Mix\) )?mix format failed /m,
  failureSamples: ["** (Mix) mix format failed due to --check-formatted.", "The following files are not formatted:"],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const failed = FAILED.exec(text);
      if (failed) log.close("failed", line);
      const file = failed?.[1] ?? UNFORMATTED.exec(text)?.[1];
      if (file && log.last) log.recap(line, file);
    });
    return log.finish();
  },
};
