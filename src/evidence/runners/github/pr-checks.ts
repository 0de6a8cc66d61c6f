import { flagValue, hasFlag, writtenFlags } from "../arguments.ts";
import type { Invocation, Reading, Runner } from "../runner.ts";
import { type Check, outcomeOfState, readChecks } from "./checks.ts";
import { ghArguments, showsState } from "./command-line.ts";
import { jqChecks, withBlankStates } from "./jq-output.ts";
import { jsonChecks, readJsonChecks } from "./json-output.ts";

const ROW = /^([^\t]+)\t(pass|fail|pending|skipping|cancel)\t[\dhms.]+(?:\t([^\t]*)|$)/;
/** Only a terminal gets these. */
const HEADLINES: ReadonlyMap<string, Reading["outcome"]> = new Map([
  ["All checks were successful", "passed"],
  ["Some checks were not successful", "failed"],
  ["Some checks are still pending", "unfinished"],
  ["Some checks were cancelled", "unfinished"],
]);

export const ghPrChecks: Runner = {
  name: "gh pr checks",
  kind: "ci",
  programs: ["gh"],
  match: (argv) => matchChecks(argv) ?? matchRollup(argv) ?? matchApi(argv),
  signature: /^[^\t\n]{1,200}\t(?:pass|fail|pending|skipping)\t[\dhms]{1,12}\thttps?:/m,
  read(lines) {
    const headline = lines.findLastIndex((text) => HEADLINES.has(text));
    const outcome = HEADLINES.get(lines[headline] ?? "");
    if (outcome) return [{ outcome, basis: "summary", line: headline }];
    // There is no summary, and failures come first, where a `tail` hides them.
    const rows = lastTable(lines);
    if (rows.length) return readChecks(rows, "progress");
    const none = lines.findIndex((text) => /^no (?:required )?checks reported on /.test(text));
    if (none >= 0) return [{ outcome: "empty", basis: "summary", line: none }];
    const json = jsonChecks(lines);
    if (json.checks.length || json.isCut) return readJsonChecks(json);
    return readChecks(withBlankStates(jqChecks(lines), lines), "progress");
  },
  failureSamples: ["test\tfail\t1m5s\thttps://github.com/acme/app/actions/runs/1/job/2"],
};

/** `--watch` prints the table again and again, the last times with nothing in between. */
function lastTable(lines: readonly string[]): Check[] {
  const rows = new Map<string, Check>();
  for (let line = lines.length - 1; line >= 0; line--) {
    const text = lines[line] ?? "";
    if (rows.size && text.startsWith("Refreshing checks status")) break;
    const [, name, state, link = ""] = ROW.exec(text) ?? [];
    const outcome = outcomeOfState(state);
    if (!outcome) continue;
    const key = `${name}\t${link}`;
    if (rows.has(key)) break;
    rows.set(key, { name, outcome, line });
  }
  return [...rows.values()].reverse();
}

function matchChecks(argv: readonly string[]): Invocation | undefined {
  const parsed = ghArguments(argv, "pr checks", ["-i", "--interval"]);
  if (!parsed || !showsState(parsed)) return undefined;
  return {
    targets: parsed.positionals,
    filters: writtenFlags(parsed, ["--required"]),
    ...(hasFlag(parsed, "--fail-fast") && { stopsEarly: true }),
    ...(hasFlag(parsed, "--json") && { statusIsMeaningless: true }),
  };
}

function matchRollup(argv: readonly string[]): Invocation | undefined {
  const parsed = ghArguments(argv, "pr view");
  if (!parsed || !flagValue(parsed, "--json")?.includes("statusCheckRollup")) return undefined;
  return { targets: parsed.positionals, filters: [], statusIsMeaningless: true };
}

function matchApi(argv: readonly string[]): Invocation | undefined {
  const parsed = ghArguments(argv, "api", ["-X", "--method", "-H", "--header", "-f", "-F", "--hostname", "--cache"]);
  const ref = /\/commits\/(.{1,255}?)\/(?:check-runs|status)(?:\?|$)/.exec(parsed?.positionals[0] ?? "")?.[1];
  return ref ? { targets: [ref], filters: [], statusIsMeaningless: true } : undefined;
}
