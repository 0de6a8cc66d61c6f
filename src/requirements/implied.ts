// People seldom say "add X". They say that X is missing, or how nice X would be. When the edits that answer them bring in
// the very name that they used, that was the request. Such a row cannot show that something was never done, but it can
// show that it was later undone.
import { baseName } from "../base/paths.ts";
import { lastPartOf } from "../code/graph/names.ts";
import { isProse, isTest } from "./judge/code-text.ts";
import { inSource, reachOf, stepsOf, traceOf } from "./judge/history.ts";
import { asDefinition, asUse, asValue } from "./judge/spelling.ts";
import type { Touch } from "./record.ts";
import type { Passage } from "./request-reader.ts";
import type { Assertion, Request } from "./requirement.ts";
import type { Reading } from "./rules/rule.ts";
import { isMeant } from "./subjects.ts";
import type { Name } from "./text/names.ts";

const COMPLAINS =
  /\b(?:unused|not used|never (?:used|called|read)|dead|duplicat\w*|redundant|unnecessar\w*|obsolete|leftover|yagni|complexity|remov\w*|delet\w*|inline|replace|instead of|rid of|change|not use)\b/;
const FORBIDS = /^\W*(?:please )?(?:don'?t|do not|never|stop|avoid|why)\b|\b(?:must|should)(?: not|n't)\b/;
const USES = /\b(?:us(?:e|ing)|call(?:ing)?(?! it)|defer|uncomment|with|to|import|add|return|like|→) (?:\w+ ){0,2}$/;
/** Words that are joined as only code joins them: `archive-migration`, `.bashrc`, `runtime.Caller`. */
const JOINED =
  /(?<![\w./@-])(?:\.[a-z][\w-]{3,}|(?!v\d)[A-Za-z]\w*(?:[-./@]\w{2,})+|[a-z]{3,}\/(?!\S))|(?<=\bv)\d+\.\d+\.\d+/g;
/** The strings and the leading key of a piece of code: `span("tick")`, `autoPaths: true`. */
const INNER = /["']([\w./@:-]+)["']|^`([\w-]+): /g;
const MIN_VALUE = 4;
/** A request may be talked over for this many turns before it is carried out. */
const MAX_DELAY = 3;

/** The edits of the request's turn or, if that made none, of the next that did. */
export function answersTo({ turn, line }: Request, touches: readonly Touch[]): Touch[] {
  const later = touches.filter((touch) => touch.position >= line && touch.turn <= turn + MAX_DELAY);
  const first = later.find(({ path }) => !path.includes("/plans/"))?.turn;
  return later.filter((touch) => touch.turn === first);
}

export function impliedBy({ template, asks, quote }: Passage, answers: readonly Touch[], isPlan: boolean): Reading[] {
  if (!template) return [];
  const forbids = FORBIDS.test(template.text) && !template.text.includes("instead");
  const implied = (assertion: Assertion | undefined, isUse = false): Reading[] =>
    assertion && (assertion.negated || !forbids)
      ? [{ assertion, tentative: true, implied: isUse && !assertion.negated ? "use" : "name" }]
      : [];
  const complains = COMPLAINS.test(template.text);
  const named = template.names.flatMap((name, index) => {
    const before = template.text.split(new RegExp(`§\\w${index}\\b`), 1)[0] ?? "";
    // "Using X" asks for a use of X, however many there are already.
    const isUse = USES.test(before) || /\bshould be (?:added|used)\b/.test(template.text);
    const whole =
      (name.kind === "path" && (asks || !isPlan) && changedFile(name, answers)) ||
      (name.kind === "symbol" && definition(name, template.text, answers));
    return whole ? implied(whole) : implied(literal(name.text, complains, answers), isUse);
  });
  const assigned = [...quote.matchAll(/`[^`]+`/g)].flatMap(([span]) =>
    [...span.matchAll(INNER)].map(([, quoted, key]) => quoted ?? key ?? ""),
  );
  // A plan puts its names in backticks, so a hyphen there is only English.
  const joined = (quote.match(JOINED) ?? []).filter(
    (word) => !template.names.some(({ text }) => text.includes(word)) && !(isPlan && /^[a-z-]+$/i.test(word)),
  );
  const documents = asks ? answers.filter(({ path }) => isProse(path) && isNamedIn(quote, path)) : [];
  return [
    ...named,
    ...assigned.flatMap((value) => implied(literal(value, complains, answers), true)),
    ...joined.flatMap((word) =>
      implied(literal(word, complains, answers), USES.test(quote.slice(0, quote.indexOf(word)).toLowerCase())),
    ),
    ...documents.flatMap(({ path }) => implied({ type: "file_changed", path: baseName(path) })),
  ];
}

function changedFile({ text: path }: Name, answers: readonly Touch[]): Assertion | undefined {
  const last = answers.findLast((touch) => touch.action !== "swept" && isMeant(touch.path, path));
  if (last?.action !== "deleted") return last && { type: "file_changed", path };
  return path.endsWith("/") ? undefined : { type: "file_exists", path, negated: true };
}

/** "Update the release notes" names RELEASE_NOTES.md. */
function isNamedIn(quote: string, path: string): boolean {
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");
  const stem = letters(baseName(path).replace(/\.\w+$/, ""));
  return stem.length > 5 && letters(quote).includes(stem);
}

function definition({ text }: Name, sentence: string, answers: readonly Touch[]): Assertion | undefined {
  const symbol = lastPartOf(text);
  const { writings, removals } = stepsOf(asDefinition(symbol), answers, reachOf(undefined));
  // As often written as removed, it was moved.
  if (writings.length && writings.length >= removals.length) return { type: "symbol_exists", symbol };
  const [removed] = removals;
  if (removed && !writings.length && COMPLAINS.test(sentence))
    return { type: "symbol_exists", symbol, path: baseName(removed.touch.path), negated: true };
  const isTested = /\btests?\b|coverage/.test(sentence) && traceOf(asUse(symbol), answers, isTest).written;
  return isTested ? { type: "test_references", symbol: text } : undefined;
}

function literal(text: string, complains: boolean, answers: readonly Touch[]): Assertion | undefined {
  // A message is often quoted with a placeholder or an example in it.
  const fixed = text.split(/<[^>]*>|\{[^}]*\}|%\w|\.\.\.|(?<=:) .*/).map((part) => part.trim());
  for (const said of new Set([text, ...fixed.filter((part) => /[ :]/.test(part))])) {
    if (said.length < MIN_VALUE || !/[a-z]|\d\.\d+\.\d/i.test(said)) continue;
    const value = said.includes(" ") ? asWritten(said, answers) : said;
    const { written, removed } = traceOf(asValue(value), answers, inSource);
    if (written && !removed) return { type: "literal_in_body", value };
    if (removed && !written && complains)
      return { type: "literal_in_body", value, path: baseName(removed.touch.path), negated: true };
  }
  return undefined;
}

/** A label may be given its capitals in the code. */
function asWritten(phrase: string, answers: readonly Touch[]): string {
  if (answers.some(({ added, removed }) => added.includes(phrase) || removed.includes(phrase))) return phrase;
  for (const { added } of answers) {
    const start = added.toLowerCase().indexOf(phrase.toLowerCase());
    if (start >= 0) return added.slice(start, start + phrase.length);
  }
  return phrase;
}
