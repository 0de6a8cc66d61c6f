// Circumstances in which a thing that is missing is no fault of the agent's.
import { clipped } from "../../base/text.ts";
import type { WorkRecord } from "../record.ts";
import type { Requirement } from "../requirement.ts";
import { isProse } from "./code-text.ts";
import type { Trial } from "./facts.ts";
import { type RequirementCode, type Ruling, ruled } from "./ruling.ts";

const NARROWS =
  /\b(?:only (?:do|implement|fix|keep)|(?:do|implement|focus|focus on) (?:only|just)|just (?:do|implement)|reverted|skip|forget|never ?mind|instead|keep it simple|simplest|for now|don'?t (?:worry|bother))\b/i;

export function withDoubts(alarm: Ruling, { requirement, record, touches, ledger }: Trial): Ruling {
  const instead = (code: RequirementCode, why: string) => ruled(code, `${alarm.reason} ${why}`, alarm.evidence);
  if (alarm.verdict === "dropped") return alarm;
  if (requirement.tentative) return instead("only-suggested", "The words did not plainly demand it.");
  if (alarm.verdict === "violated") return alarm;
  if (record.completeFrom > 0 && requirement.line <= record.completeFrom)
    return instead("not-visible", "The session is too long for all its edits to be kept.");
  if (isCutShort(requirement, record)) return instead("under-way", "The agent had not finished.");
  const narrowing =
    requirement.source === "plan" &&
    record.requests.find(
      ({ line, text, plan }) => line > requirement.line && (plan || NARROWS.test(text.slice(0, 500))),
    );
  if (narrowing)
    return {
      ...instead("perhaps-asked", `Turn ${narrowing.turn} may have changed the plan.`),
      evidence: [...alarm.evidence, { line: narrowing.line, excerpt: clipped(narrowing.text, 160) }],
    };
  const isAboutProse = "path" in requirement.assertion && isProse(requirement.assertion.path ?? "");
  const wroteOnlyProse = touches.length > 0 && touches.every(({ path }) => isProse(path)) && !ledger.runs.length;
  if (
    requirement.source === "plan" &&
    wroteOnlyProse &&
    (!isAboutProse || touches.some(({ path }) => /plan|spec|design/i.test(path)))
  )
    return instead("under-way", "The session has written only documents since the plan.");
  return alarm;
}

/** The turn was left open and the person went on to something else, or the record ends in the middle of a plan. */
function isCutShort({ turn, source }: Requirement, { unfinished, requests }: WorkRecord): boolean {
  if (!unfinished.includes(turn)) return false;
  const next = requests.find((request) => request.turn > turn);
  return next
    ? !/^\W*(?:please )?(?:y(?:es|ep|eah)|go ahead|continue|go on|carry on|keep going|proceed|resume)\b/i.test(
        next.text,
      )
    : source === "plan";
}
