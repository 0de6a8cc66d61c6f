// One requirement and the facts in, one ruling out.
import { clipped } from "../../base/text.ts";
import type { Assertion, Requirement } from "../requirement.ts";
import { isProhibition, subjectOf, symbolsOf } from "../subjects.ts";
import { isPath, lastPart } from "../text/names.ts";
import { commandRun } from "./commands.ts";
import { noNewDependencies } from "./dependencies.ts";
import type { Case, Facts } from "./facts.ts";
import { fileChanged, fileExists, fileUntouched, symbolUntouched } from "./files.ts";
import { traceOf } from "./history.ts";
import { literalAbsent, literalPresent } from "./literals.ts";
import { isRequirementAlarm, type Ruling, ruled } from "./ruling.ts";
import { asValue } from "./spelling.ts";
import { symbolExists, symbolGone } from "./symbols.ts";
import { calls, isTested, isUsed } from "./uses.ts";

const REDACTED = /REDACTED|\[masked\]/;

/** The names for which the graph is needed, and the texts that will be looked for all over the tree. */
export function soughtBy(requirements: readonly Requirement[]): { symbols: string[]; needles: Set<string> } {
  const open = requirements.filter(({ withdrawn }) => !withdrawn).map(({ assertion }) => assertion);
  const symbols = [
    ...new Set(open.flatMap(symbolsOf).flatMap((name) => (isPath(name) ? [] : name.split(".").slice(-2)))),
  ];
  const values = open.flatMap((each) =>
    each.type === "literal_in_body" && !each.symbol && !each.path ? asValue(each.value).needles : [],
  );
  return { symbols, needles: new Set([...symbols, ...values]) };
}

/** Undefined when a name that a plan only seemed to ask for turns out to be existing code. */
export function judgeRequirement(requirement: Requirement, facts: Facts): Ruling | undefined {
  const { assertion, withdrawn, source } = requirement;
  if (withdrawn)
    return ruled("taken-back", `Taken back or replaced in turn ${withdrawn.turn}.`, [
      { line: withdrawn.line, excerpt: clipped(withdrawn.quote, 160) },
    ]);
  if (REDACTED.test(JSON.stringify(assertion))) return ruled("not-visible", "What it names was redacted.");
  const since = source === "todo" ? 0 : requirement.line;
  const touches = facts.record.touches.filter(({ position }) => position >= since);
  const lawsuit: Case = { ...facts, requirement, assertion, touches };
  const ruling = byType(lawsuit, assertion);
  if (requirement.tentative && ruling.verdict === "landed" && isOldCode(lawsuit))
    return source === "plan"
      ? undefined
      : ruled("only-suggested", `${ruling.reason} No recorded edit made it so.`, ruling.evidence);
  return isRequirementAlarm(ruling.verdict) ? withDoubts(ruling, lawsuit) : ruling;
}

function byType(lawsuit: Case, assertion: Assertion): Ruling {
  const { negated } = assertion;
  switch (assertion.type) {
    case "symbol_exists":
      return (negated ? symbolGone : symbolExists)({ ...lawsuit, assertion });
    case "has_inbound_edge":
      return isUsed({ ...lawsuit, assertion });
    case "calls":
      return calls({ ...lawsuit, assertion });
    case "test_references":
      return isTested({ ...lawsuit, assertion });
    case "literal_in_body":
      return (negated ? literalAbsent : literalPresent)({ ...lawsuit, assertion });
    case "file_exists":
      return fileExists({ ...lawsuit, assertion: { ...assertion, type: assertion.type } });
    case "file_changed":
    case "file_untouched": {
      const judge = (assertion.type === "file_changed") === !negated ? fileChanged : fileUntouched;
      return judge({ ...lawsuit, assertion: { type: assertion.type, path: assertion.path } });
    }
    case "symbol_untouched":
      return symbolUntouched({ ...lawsuit, assertion });
    case "command_run":
      return commandRun({ ...lawsuit, assertion });
    case "no_new_dependencies":
      return noNewDependencies({ ...lawsuit, assertion });
    case "unverifiable":
      return ruled("no-assertion", "It names nothing that a rule can check.");
  }
}

function isOldCode({ assertion, touches, requirement }: Case): boolean {
  if (assertion.negated || isProhibition(requirement) || !/^(?:symbol_exists|literal_in_body)$/.test(assertion.type))
    return false;
  const spelling = asValue(lastPart(subjectOf(assertion) ?? ""));
  return (
    !traceOf(asValue(subjectOf(assertion) ?? ""), touches, () => true).written &&
    !touches.some(({ added }) => spelling.occursIn(added))
  );
}

function withDoubts(alarm: Ruling, { requirement, record, openTurn }: Case): Ruling {
  const instead = (code: Parameters<typeof ruled>[0], why: string) =>
    ruled(code, `${alarm.reason} ${why}`, alarm.evidence);
  if (alarm.verdict === "dropped") return alarm;
  if (requirement.tentative) return instead("only-suggested", "The words did not plainly demand it.");
  if (alarm.verdict === "violated") return alarm;
  if (requirement.line <= record.completeFrom && record.completeFrom > 0)
    return instead("not-visible", "The session is too long for all its edits to be kept.");
  if (requirement.source === "plan" && requirement.turn === openTurn)
    return instead("under-way", "The agent had not finished.");
  return alarm;
}
