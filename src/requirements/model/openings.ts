// Finds the verbs of a sentence that tell someone to do something.
import {
  type Action,
  actionOf,
  inflectedActionOf,
  JOINS,
  LEAD_INS,
  MODALS,
  NEGATIONS,
  PREPOSITIONS,
  SUBORDINATORS,
} from "./vocabulary.ts";
import type { Word } from "./words.ts";

const BREAKS = /^(?:[,;:–—-]|and|or|but|then|so|please)$/;
const AUXILIARY = /^(?:not|never|no|longer|also|always|now|still|to|be|is|gets?|stop|doesn't)$/;

export interface Opening {
  /** Where its clause starts, and where its verb is. */
  start: number;
  at: number;
  action: Action;
  negated: boolean;
  subject: Word[];
  passive: boolean;
}

function isNegated(words: readonly Word[]): boolean {
  const text = words.map(({ plain }) => plain);
  return text.filter((word) => NEGATIONS.has(word) || word === "forget").length % 2 === 1;
}

/** "Please don't remove…", "I want you to add…", "we need a…". */
function command(words: readonly Word[], start: number): Opening | undefined {
  for (let at = start; at < words.length; at++) {
    const [word = "", next = ""] = [words[at]?.plain, words[at + 1]?.plain];
    const leadIn = words.slice(start, at);
    const previous = leadIn.at(-1)?.plain ?? "";
    const wish = /^(?:need|want|like|make)$/.test(word) && /^(?:an?|another)$/.test(next);
    const action = wish ? "add" : /^(?:stop|avoid)$/.test(previous) ? inflectedActionOf(word) : actionOf(word);
    if (action && word !== "go") {
      // In "change detected in…" and "update failed", the first word is a noun.
      const third = words[at + 2]?.plain ?? ",";
      if (next.endsWith("ed") && (PREPOSITIONS.has(third) || BREAKS.test(third))) return undefined;
      // "We use X" and "I will add X" say what someone else does.
      const lead = leadIn.map(({ plain }) => plain).join(" ");
      const told = /\b(?:(?:can|could|would|will) (?:you|we)|should|must|to)\b/.test(lead);
      if (/\b(?:i|we|you)\b/.test(lead) && !told && !wish) return undefined;
      if (/\bi (?:should|must|(?:need|have) to)\b/.test(lead)) return undefined;
      return { start, at, action, negated: isNegated(leadIn), subject: [], passive: false };
    }
    if (!LEAD_INS.has(word)) return undefined;
  }
  return undefined;
}

const LONGEST_SUBJECT = 8;

/** "X should call…", "X must be removed", "make X call…", "make sure X calls…". */
function statement(words: readonly Word[], start: number): Opening | undefined {
  let from = start;
  while (LEAD_INS.has(words[from]?.plain ?? "") || /^(?:ensure|that)$/.test(words[from]?.plain ?? "")) from++;
  const leadIn = words.slice(start, from);
  const caused =
    leadIn.some(({ plain }) => /^(?:make|have|ensure|want)$/.test(plain)) && !/^an?$/.test(words[from]?.plain ?? "");
  for (let end = from + 1; end <= from + LONGEST_SUBJECT && end < words.length; end++) {
    const [last = "", word = ""] = [words[end - 1]?.plain, words[end]?.plain];
    if (BREAKS.test(last) || SUBORDINATORS.has(last) || /^(?:said|says|thought|claims?)$/.test(last)) return undefined;
    if (!MODALS.has(word) && !caused) continue;
    let at = MODALS.has(word) ? end + 1 : end;
    while (AUXILIARY.test(words[at]?.plain ?? "")) at++;
    const between = words.slice(end, at);
    const helpers = between.map(({ plain }) => plain).join(" ");
    const verb = words[at]?.plain ?? "";
    const subject = words.slice(from, end);
    const negated = isNegated([...leadIn, ...subject, ...between]);
    const opening = { start, at, negated, subject };
    if (/^needs?$/.test(helpers)) return { ...opening, at: end, action: "add", passive: false };
    if (helpers === "has" || /^(?:an?|the)$/.test(last)) continue;
    if (verb === "go" && words[at + 1]?.plain !== "through") {
      return /^(?:away)?$/.test(words[at + 1]?.plain ?? "")
        ? { ...opening, action: "remove", passive: true }
        : undefined;
    }
    const action = verb === "left" ? "keep" : inflectedActionOf(verb);
    const passive = (/\b(?:be|is|gets?)\b/.test(helpers) && !verb.endsWith("ing")) || /^(?:stay|remain)/.test(verb);
    if (action) return { ...opening, action, passive };
    if (/\bbe$/.test(helpers)) return { ...opening, at: at - 1, action: "set", passive: true };
  }
  return undefined;
}

/** "…without touching X", and "change X to call Y". Any other "to" before a verb gives a purpose. */
function continuation(words: readonly Word[], start: number, earlier: Opening): Opening | undefined {
  const [word, next = ""] = [words[start]?.plain, words[start + 1]?.plain];
  const opening = { start, at: start + 1, negated: false, subject: [], passive: false };
  if (word === "without") {
    const action = inflectedActionOf(next);
    return action && { ...opening, action: earlier.negated ? "other" : action, negated: true };
  }
  if (word !== "to") return undefined;
  const at = /^(?:also|always|only|just)$/.test(next) ? start + 2 : start + 1;
  const action = actionOf(words[at]?.plain ?? "");
  if (!action) return undefined;
  const changes = !earlier.negated && !earlier.passive && (earlier.action === "edit" || earlier.action === "set");
  return { ...opening, at, action: changes ? action : "other", subject: words.slice(earlier.at + 1, start) };
}

export function openingsOf(words: readonly Word[]): Opening[] {
  const openings: Opening[] = [];
  let brackets = 0;
  for (let start = 0; start < words.length; start++) {
    const [before = "", word = ""] = [words[start - 1]?.plain, words[start]?.plain];
    const earlier = openings.at(-1);
    brackets += before === "(" ? 1 : before === ")" ? -1 : 0;
    if (brackets > 0 || (earlier && start <= earlier.at)) continue;
    const dependent = earlier && continuation(words, start, earlier);
    if (dependent) {
      openings.push(dependent);
      continue;
    }
    if (start > 0 && !BREAKS.test(before)) continue;
    // In "the scripts build it and remove X", the second verb describes too.
    const mayCommand = earlier || !/^(?:and|or|then)$/.test(before) || !actionOf(word);
    const opening = statement(words, start) ?? (mayCommand ? command(words, start) : undefined);
    if (!opening) continue;
    if (earlier && JOINS.test(before) && opening.at === start) {
      opening.subject = earlier.passive ? [] : earlier.subject;
      if (earlier.negated && before === "or") opening.negated = true;
      // "Don't add X and remove Y" can be read both ways.
      else if (earlier.negated && (before === "and" || words.slice(start).some(({ plain }) => plain === "or"))) {
        opening.action = "other";
      }
    }
    openings.push(opening);
  }
  return openings;
}
