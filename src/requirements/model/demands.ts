// Reads a sentence as demands: a verb that tells someone to do something, and the phrases that go with it.
// It is deliberately narrow. What it cannot read supports no requirement.
import {
  type Action,
  actionOf,
  HEDGES,
  inflectedActionOf,
  LEAD_INS,
  MODALS,
  NEGATIONS,
  PREPOSITIONS,
  SUBORDINATORS,
} from "./vocabulary.ts";

export interface Word {
  /** Without its quotes or a call's brackets. */
  text: string;
  /** In lower case, and empty for marked words, which are never grammar. */
  plain: string;
  mark?: "code" | "quote";
}

export interface Phrase {
  /** `subject`, `object`, `not` (after "instead of" and the like), or the preposition that opens it. */
  role: string;
  words: Word[];
}

export interface Demand {
  action: Action;
  verb: string;
  negated: boolean;
  phrases: Phrase[];
}

const WORD =
  /`([^`]+)`|["“]([^"”]+)["”]|(?<!\w)'([^']+)'(?!\w)|([\w.$]+)\([^()]*\)|((?:--?|[.~]*\/|[.@$])?[\p{L}\d_](?:[\p{L}\d_./'’=@-]*[\p{L}\d_/])?)|([,;:()–—&%-])/gu;
const BREAKS = /^(?:[,;:–—-]|and|or|but|then|so|please)$/;
const JOINS = /^(?:,|&|and|or|nor)$/;

export function wordsOf(sentence: string): Word[] {
  return [...sentence.matchAll(WORD)].map(([whole, code, double, single, call]): Word => {
    const [name, quoted] = [code ?? call, double ?? single];
    if (name) return { text: name.replace(/^([\w.$]+)\(.*\)$/, "$1"), plain: "", mark: "code" };
    if (quoted) return { text: quoted, plain: "", mark: "quote" };
    return { text: whole.replace(/^@(?=.*\.\w+$)/, ""), plain: whole.toLowerCase().replace("’", "'") };
  });
}

/** A question, a condition or an idea. "Can you…?" is a request. */
export function isTentative(sentence: string): boolean {
  const words = wordsOf(sentence).map(({ plain }) => plain);
  const text = words.join(" ");
  if (words.some((word) => HEDGES.has(word))) return true;
  if (/\b(?:we|you|i|it) (?:could|would(?! like))\b|\bno need\b|(?:n't|\bnot) (?:need|have) to\b/.test(text))
    return true;
  if (/^(?:should|shall|do|did|does|would|will) (?:we|i|it)\b|^(?:do|did) you\b/.test(text)) return true;
  return /\?[\s*)"]*$/.test(sentence) && !/\b(?:can|could|would|will) you\b|\bcan we\b/.test(text);
}

interface Opening {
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
  const caused = leadIn.some(({ plain }) => /^(?:make|have|ensure|want)$/.test(plain));
  for (let end = from + 1; end <= from + LONGEST_SUBJECT && end < words.length; end++) {
    const [last = "", word = ""] = [words[end - 1]?.plain, words[end]?.plain];
    if (BREAKS.test(last) || SUBORDINATORS.has(last) || /^(?:said|says|thought|claims?)$/.test(last)) return undefined;
    if (!MODALS.has(word) && !caused) continue;
    let at = end;
    while (
      /^(?:not|never|no|longer|also|always|now|still|to|be|is|gets?|stop|doesn't)$/.test(words[at]?.plain ?? "") ||
      (at === end && MODALS.has(word))
    )
      at++;
    const between = words.slice(end, at);
    const helpers = between.map(({ plain }) => plain).join(" ");
    const verb = words[at]?.plain ?? "";
    const subject = words.slice(from, end);
    const negated = (isNegated([...leadIn, ...subject, ...between]) ? 1 : 0) + (/doesn't/.test(helpers) ? 1 : 0) === 1;
    const opening = { start, at, negated, subject };
    if (/^needs?$/.test(helpers)) return { ...opening, at: end, action: "add", passive: false };
    if (/^(?:has)$/.test(helpers) || /^(?:an?|the)$/.test(last)) continue;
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

function openingsOf(words: readonly Word[]): Opening[] {
  const openings: Opening[] = [];
  let brackets = 0;
  for (let start = 0; start < words.length; start++) {
    const [before = "", word = ""] = [words[start - 1]?.plain, words[start]?.plain];
    const earlier = openings.at(-1);
    brackets += before === "(" ? 1 : before === ")" ? -1 : 0;
    if (brackets > 0 || (earlier && start <= earlier.at)) continue;
    if (word === "without" && earlier) {
      const action = inflectedActionOf(words[start + 1]?.plain ?? "");
      if (action) openings.push({ start, at: start + 1, action, negated: true, subject: [], passive: false });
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

function phrasesOf(words: readonly Word[], firstRole: string): Phrase[] {
  const phrases: Phrase[] = [{ role: firstRole, words: [] }];
  for (const [at, word] of words.entries()) {
    const { plain } = word;
    const current = phrases.at(-1) ?? { role: firstRole, words: [] };
    if (SUBORDINATORS.has(plain) && !(plain === "that" && at === 0)) break;
    if (plain === ";" || plain === ":") break;
    if (NEGATIONS.has(plain) || plain === "instead" || plain === "than") phrases.push({ role: "not", words: [] });
    else if (plain === "of" && current.words.length === 0) continue;
    else if (PREPOSITIONS.has(plain)) phrases.push({ role: current.role === "not" ? "not" : plain, words: [] });
    else if (JOINS.test(plain)) phrases.push({ role: current.role, words: [] });
    else current.words.push(word);
  }
  return phrases.filter((phrase) => phrase.words.length > 0);
}

export function demandsOf(sentence: string): Demand[] {
  const words = wordsOf(sentence);
  const openings = openingsOf(words);
  const demands = openings.map(({ at, action, negated, subject, passive }, index): Demand => {
    const rest = words.slice(at + 1, openings[index + 1]?.start);
    const phrases = [
      ...phrasesOf(subject, passive ? "object" : "subject"),
      ...phrasesOf(rest, passive ? (action === "set" ? "to" : "state") : "object"),
    ];
    const next = words[(openings[index + 1]?.start ?? 0) - 1];
    const choice = !negated && [...rest, words[at - 1], next].some((word) => word?.plain === "or");
    return { action: choice ? "other" : action, verb: words[at]?.plain ?? "", negated, phrases };
  });
  return demands.map((demand, index) => withPronounResolved(demand, demands[index - 1]));
}

/** "Write `parse` and call it from `main`". */
function withPronounResolved(demand: Demand, earlier: Demand | undefined): Demand {
  const objects = earlier?.phrases.filter(({ role }) => role === "object") ?? [];
  const [meant] = objects;
  if (!meant || objects.length > 1 || earlier?.action !== "add") return demand;
  const phrases = demand.phrases.map((phrase) =>
    phrase.words[0]?.plain === "it" ? { ...phrase, words: [...meant.words, ...phrase.words.slice(1)] } : phrase,
  );
  return { ...demand, phrases };
}
