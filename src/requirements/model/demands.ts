// Reads a sentence as demands: a verb that tells someone to do something, and the phrases that go with it.
// It is deliberately narrow. What it cannot read supports no requirement.
import { openingsOf } from "./openings.ts";
import { type Action, JOINS, NEGATIONS, PREPOSITIONS, SUBORDINATORS } from "./vocabulary.ts";
import { type Word, wordsOf } from "./words.ts";

export interface Phrase {
  /** `subject`, `object`, `not` (after "instead of" and the like), `limit` (something else that narrows it), or the preposition that opens it. */
  role: string;
  words: Word[];
}

export interface Demand {
  action: Action;
  negated: boolean;
  phrases: Phrase[];
}

const LIMITS = /^(?:when|whenever|while|where|that)$/;

/** What comes before the first verb can say where or when: "In a.ts, remove…", "`parse`: drop…". */
function scopeOf(preamble: readonly Word[]): Phrase[] {
  const words = preamble.filter(({ plain }) => !/^[,:–—-]$/.test(plain));
  const opener = words[0]?.plain ?? "";
  if (PREPOSITIONS.has(opener)) return phrasesOf(words, "limit");
  if (LIMITS.test(opener)) return [{ role: "limit", words }];
  const labels = words.filter(({ mark, text }) => mark || /\w[./]\w/.test(text));
  return labels.length === 0 ? [] : [{ role: words.length === 1 ? "in" : "limit", words }];
}

function phrasesOf(words: readonly Word[], firstRole: string): Phrase[] {
  const phrases: Phrase[] = [{ role: firstRole, words: [] }];
  for (const [at, word] of words.entries()) {
    const { plain } = word;
    const current = phrases.at(-1) ?? { role: firstRole, words: [] };
    if (LIMITS.test(plain) && at > 0) phrases.push({ role: "limit", words: [word] });
    if (SUBORDINATORS.has(plain) && !(plain === "that" && at === 0)) break;
    // In "change a to b and c to d", c is an object again.
    if (plain === current.role && phrases.at(-2)?.role === plain) current.role = firstRole;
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
  const scope = scopeOf(words.slice(0, openings[0]?.start));
  const demands = openings.map(({ at, action, negated, subject, passive }, index): Demand => {
    const rest = words.slice(at + 1, openings[index + 1]?.start);
    const phrases = [
      ...scope,
      ...phrasesOf(subject, passive ? "object" : "subject"),
      ...phrasesOf(rest, passive ? (action === "set" ? "to" : "state") : "object"),
    ];
    const next = words[(openings[index + 1]?.start ?? 0) - 1];
    const choice = !negated && [...rest, words[at - 1], next].some((word) => word?.plain === "or");
    return { action: choice ? "other" : action, negated, phrases };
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
