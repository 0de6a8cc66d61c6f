import { hasFlag, writtenFlags } from "../arguments.ts";
import type { Reading, Runner } from "../runner.ts";
import { type Check, outcomeOfState, readChecks } from "./checks.ts";
import { ghArguments, showsState } from "./command-line.ts";
import { jqChecks, withBlankStates } from "./jq-output.ts";
import { jsonChecks, readJsonChecks } from "./json-output.ts";

const VALUED = ["-j", "--job", "-a", "--attempt", "-i", "--interval"];

const HEADER = /^([✓X*-]) .+ · \d+(?: \(Attempt #\d+\))?$/;
const JOB = /^([✓X*-]) (.+?)(?: in [\dhms]{1,12})? \(ID \d+\)$/;
const CLOSING = /^(?:[✓X-] )?Run .+ \(\d+\) (?:has already )?completed with '(\w+)'$/;
const CANCELLED = /^X (?:The run was canceled by |Canceling since a higher priority )/;
const SYMBOLS: Readonly<Record<string, Reading["outcome"]>> = {
  "✓": "passed",
  X: "failed",
  "*": "unfinished",
  "-": "empty",
};
/** A `--jq` line with the run's own state, where a job's would have a name. */
const RUN_STATE = /^"?(?:status[=:] ?)?completed[\s/:,|-]{1,3}(?:conclusion[=:] ?)?\w+"?$/i;

/** `gh run view` and `gh run watch`, which print a run alike. */
export const ghRun: Runner = {
  name: "gh run",
  kind: "ci",
  programs: ["gh"],
  match(argv) {
    const watch = ghArguments(argv, "run watch", VALUED);
    const parsed = watch ?? ghArguments(argv, "run view", VALUED);
    if (!parsed || !showsState(parsed) || hasFlag(parsed, "--log", "--log-failed")) return undefined;
    // `gh run view --exit-status` also exits 0 while the run is pending.
    const statusDecides = watch && hasFlag(watch, "--exit-status");
    return {
      targets: parsed.positionals,
      filters: writtenFlags(parsed, ["-j", "--job"]),
      ...(!statusDecides && { statusIsMeaningless: true }),
    };
  },
  signature: /^[✓X*-] .{1,300} · \d{1,20}\nTriggered via |^Run .{1,200} \(\d{1,20}\) has already completed with '/m,
  read: (lines) => readPlain(lines) ?? readShaped(lines),
  failureSamples: ["X main CI · 4200", "X test in 1m5s (ID 9002)"],
};

function readPlain(lines: readonly string[]): Reading[] | undefined {
  let run: Check | undefined;
  let jobs: Check[] = [];
  for (const [line, text] of lines.entries()) {
    const header = SYMBOLS[HEADER.exec(text)?.[1] ?? ""];
    // Each refresh starts with a header, and only the last counts.
    if (header) jobs = [];
    const outcome = header ?? outcomeOfState(CLOSING.exec(text)?.[1]);
    if (outcome) run = { outcome, line };
    else if (text.startsWith("To see what failed, try: gh run view")) run ??= { outcome: "failed", line };
    else if (CANCELLED.test(text)) run = { outcome: "unfinished", line };
    const [, symbol = "", name] = JOB.exec(text) ?? [];
    const job = SYMBOLS[symbol];
    if (job) jobs.push({ name, outcome: job, line });
  }
  if (!run) return jobs.length ? readChecks(jobs, "progress") : undefined;
  const { failures, ...details } = readChecks(jobs, "summary")[0] ?? {};
  // The run's own state decides: a job may be allowed to fail.
  const failed = run.outcome === "failed" && failures && { failures };
  return [{ ...details, ...failed, outcome: run.outcome, basis: "summary", line: run.line }];
}

function readShaped(lines: readonly string[]): Reading[] {
  const json = jsonChecks(lines);
  // `--jq '.jobs[]'` also prints whole documents, but each has a name. Unnamed ones are the run, polled.
  const run = json.checks.findLast(({ isRoot }) => isRoot);
  if (run && (!run.name || run.fields.has("workflowName") || json.checks.length === 1)) {
    const isJob = run.name && !run.fields.has("workflowName");
    return [{ outcome: run.outcome, basis: isJob ? "progress" : "summary", line: run.line }];
  }
  if (json.checks.length || json.isCut) return readJsonChecks(json);
  const states = jqChecks(lines);
  const last = states.findLast(({ line }) => RUN_STATE.test(lines[line] ?? ""));
  return last ? readChecks([last], "summary") : readChecks(withBlankStates(states, lines), "progress");
}
