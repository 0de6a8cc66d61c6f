import { type Check, outcomeOfState } from "./checks.ts";

/** Where `--jq` templates put a state, most certain first. Names and titles may hold the same words. */
const PLACES = [
  /\bcompleted[\s/:,|(-]{1,4}(?:conclusion[=:] ?)?(\w+)/i,
  /\b(in_progress|queued)\b/i,
  /\bconclusion[=:] ?(\w+)/i,
  /(?:^|[:=\t|>-] {0,3})(\w+)$/,
  /^(\w+)(?:\t|: | [|-] )/,
  /\t(\w+)\t/,
  // Not the subject of a commit that git printed nearby.
  /^(?!\[|[\da-f]{7,40} \S+ ).* (SUCCESS|FAILURE|PENDING|SKIPPED|CANCELLED|success|failure)$/,
  /^(SUCCESS|FAILURE|PENDING|SKIPPED|CANCELLED|success|failure) /,
];
/** Tallies of nothing, messages from gh or git, and pieces of cut JSON, which may belong to a single step. */
const NOT_A_STATE = /^0 \w+$|^\w+[:=\s]{1,3}0$|^(?:error|fail): |^"\w+": /i;

/** The states in output that `--jq` or `--template` shaped, one for each line that holds one. */
export function jqChecks(lines: readonly string[]): Check[] {
  return lines.flatMap((raw, line): Check[] => {
    const text = raw.trim().replace(/^"(.*)"$/, "$1");
    if (NOT_A_STATE.test(text)) return [];
    for (const place of PLACES) {
      const found = place.exec(text);
      // The last word of "notify-failure" is part of a name.
      if (!found || /^-\w/.test(found[0])) continue;
      const outcome = outcomeOfState(found[1]);
      if (outcome) return [{ outcome, line }];
    }
    return [];
  });
}

/** A job that is still running has no conclusion, so a "name: conclusion" template ends at the colon. */
export function withBlankStates(checks: readonly Check[], lines: readonly string[]): Check[] {
  const first = checks[0]?.line ?? 0;
  const last = checks.at(-1)?.line ?? -2;
  const blank = lines.findIndex((text, line) => line >= first - 1 && line <= last + 1 && text.endsWith(":"));
  return blank < 0 ? [...checks] : [...checks, { outcome: "unfinished", line: blank }];
}
