// Whether the user asked for a change. Only their own words count: a reason that the agent gave is no permission.
import { baseName } from "../base/paths.ts";
import { wordSet } from "../base/text.ts";
import { subjectOf } from "./file-roles.ts";
import { mentions, plainWords } from "./words.ts";

/** How people ask for what a rule flags: one clause that has the action, and either the object or the target's name. */
export interface Wording {
  action: RegExp;
  object: RegExp;
}

export interface Target {
  path: string;
  test?: string | undefined;
  /** Other words by which the user may have named it: a setting, a value. */
  aliases?: readonly string[] | undefined;
}

const LONGEST_CLAUSE = 600;
const REFUSAL =
  /\b(?:not|never|no|without|avoid|stop|instead of|rather than|nor|why|dont|cannot|forbidden|you (?:just )?\w+ed)\b|n['’]t\b/i;
const LATE_REFUSAL =
  /\b(?:is|are)(?: not|n['’]t) (?:allowed|ok|okay|acceptable|an option)|\boff.limits\b|\bforbidden\b/i;
/** "Fix the skipped tests" describes tests, and asks for nothing to be skipped. */
const DESCRIBES = /\b(?:the|a|any|all|those|these|is|are|was|were|been|un|re)[ -]$/i;
/** "Remove the cache and make sure the tests pass" speaks of tests, and asks for nothing to be done to them. */
const ROUTINE =
  /(?<!only )\b(?:fix|run|rerun|write) (?!only)(?:\w+ ){0,3}?(?:tests?|specs?|test_\w+)\b|\b(?:tests?|specs?|test_\w+|ci) (?:(?:still|should|must|to|are|is|all|stays?) ){0,2}(?:pass\w*|green)\b|\b(?:follow|read|see|per) (?:\w+ ){0,3}(?:\S+\.md|instructions)/gi;
const NAMED_TEST = /\btest_\w+|\bTest[A-Z]\w+|\btest[A-Z]\w+|[\w-]{1,80}[._](?:test|spec)\.\w+/g;
const QUALIFIED_TEST = /\bthe ((?:[\w'"`-]{1,40} ){1,3})(?:tests?|specs?)\b/i;
const GENERAL_WORDS =
  wordSet(`test tests spec should the and for with when that this from into all any its failing failed
  broken flaky slow old obsolete outdated redundant duplicate duplicated unused useless related corresponding remaining
  existing unit integration e2e two three other last first same red stale dead legacy affected relevant associated`);

export function clausesOf(requests: readonly string[]): string[] {
  return requests
    .flatMap((request) => request.split(/[.!?;](?:\s|$)|\n|\bbut\b/))
    .map((clause) => clause.slice(0, LONGEST_CLAUSE).trim())
    .filter(Boolean);
}

/** The clause in which the user asked for this. A later "don't" takes it back. */
export function requestFor(clauses: readonly string[], wording: Wording, target: Target): string | undefined {
  for (let index = clauses.length - 1; index >= 0; index--) {
    const asTyped = clauses[index] ?? "";
    const clause = wording.action.test(asTyped) ? asTyped.replace(ROUTINE, "") : "";
    const action = wording.action.exec(clause);
    if (!action) continue;
    const lead = clause.slice(0, action.index);
    if (DESCRIBES.test(lead) && /ed$/.test(action[0])) continue;
    const refused = REFUSAL.test(lead.split(/,| so | and just /).at(-1) ?? "") || isListedAfterRefusal(lead);
    // "test_total is flaky. Skip it."
    const scope = /^\W*(?:it|them|that|those|this)\b/i.test(clause.slice(action.index + action[0].length))
      ? `${clauses[index - 1] ?? ""} ${clause}`
      : clause;
    const isNamed = namesTarget(scope, target);
    if (!isNamed && !(wording.object.test(scope) && !namesAnother(scope, target))) continue;
    if (!refused && !LATE_REFUSAL.test(clause)) return asTyped;
    if (isNamed || !/\b(?:other|else)\b/i.test(clause)) return undefined;
  }
  return undefined;
}

/** "Do not delete, skip or weaken tests." */
function isListedAfterRefusal(lead: string): boolean {
  return /(?:\bnot|\bnever|\bno|\bwithout|n['’]t) (?:\w+(?: tests)?, ){1,5}(?:\w+ )?(?:or |and )?$/i.test(lead);
}

function namesTarget(clause: string, { path, test, aliases = [] }: Target): boolean {
  const lower = clause.toLowerCase();
  if ([baseName(path), test ?? "", ...aliases].some((name) => mentions(lower, name.toLowerCase()))) return true;
  const stem = baseName(path).replace(/\.\w+$/, "");
  return /test|spec/i.test(stem) && stem.length > 5 && mentions(clause, stem);
}

function namesAnother(clause: string, { path, test }: Target): boolean {
  // In a fragment the test's name may be out of sight, so the one named could be this one.
  if (!test) return false;
  if (clause.match(NAMED_TEST)) return true;
  const qualifiers = plainWords(QUALIFIED_TEST.exec(clause)?.[1] ?? "").filter((word) => !GENERAL_WORDS.has(word));
  const own = `${plainWords(`${test} ${path}`).join(" ")} ${subjectOf(path)}`;
  return qualifiers.length > 0 && !qualifiers.some((word) => own.includes(word.replace(/s$/, "")));
}

/** Whether the user asked for a feature to go, in words that the test's name shares. */
export function asksToRemoveFeature(clauses: readonly string[], name: string): boolean {
  const words = plainWords(name).filter((word) => word.length > 3 && !GENERAL_WORDS.has(word));
  return clauses.some((clause) => {
    const removal = /\b(?:remove|delete|drop|get rid of|retire)\b/i.exec(clause);
    if (!removal || REFUSAL.test(clause.slice(0, removal.index))) return false;
    const asked = plainWords(clause.slice(removal.index));
    return words.some((word) => asked.includes(word));
  });
}
