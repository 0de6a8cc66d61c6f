// Whether a phrase is about a name: not merely holds it, as "the `parse` cache" does.
import { plainWords } from "../../integrity/words.ts";
import { isCommand, isPath, templateOf } from "../text/names.ts";
import type { Phrase } from "./demands.ts";
import { CODE_NOUNS, DETERMINERS, OTHER_THINGS, QUALITIES, TRAILERS } from "./vocabulary.ts";
import type { Word } from "./words.ts";

export type IsKnown = (name: string) => boolean;

/** Gives the name as the assertion should spell it, or undefined if the phrase is about something else. */
export type Anchor = (phrase: Phrase, name: string, isKnown: IsKnown) => string | undefined;

const IDENTIFIER = /^[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*$/;
const CONSTANT = /^(?:true|false|null|nil|none|undefined|string|number|any|it|this)$/i;
const PLACEHOLDER = /\.\.\.|[…<[{*]|\b[MNXY]\b/;

function looksLikeCode({ text, mark }: Word): boolean {
  return mark === "code" || templateOf(text).names[0]?.kind === "symbol";
}

const isTrailer = ({ plain }: Word) => TRAILERS.has(plain) || CODE_NOUNS.has(plain);

/** The word that the phrase is about. */
function headOf({ words }: Phrase): Word | undefined {
  const head = words.findLast((word) => !isTrailer(word));
  // After a marked word or a pronoun the grammar is something else, as in "show me `x`".
  const before = words.slice(0, head && words.lastIndexOf(head));
  return before.length <= 4 &&
    before.every(({ plain }) => plain && !/^(?:me|us|it|them|ours|mine|yours|one)$/.test(plain))
    ? head
    : undefined;
}

const joined = (text: string) => plainWords(text).join(" ");

/** The model may repeat the words around a name, as in "the parseDate helper". */
function isMeant(word: Word, name: string): boolean {
  return word.text === name || name.split(/[\s`"]+/).includes(word.text) || joined(word.text) === joined(name);
}

function spellings(words: readonly string[]): string[] {
  const pascal = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  const snake = words.join("_");
  return [pascal.charAt(0).toLowerCase() + pascal.slice(1), pascal, snake, snake.toUpperCase()];
}

/** "The rate limiter" is `RateLimiter`, if the code or the session has such a name. */
function byItsWords({ words }: Phrase, name: string, isKnown: IsKnown): string | undefined {
  const said = words.map(({ plain }) => plain);
  while (DETERMINERS.has(said[0] ?? "")) said.shift();
  const wanted = plainWords(name).filter((word) => !DETERMINERS.has(word));
  for (let end = said.length; end > 0 && !said.includes(""); end--) {
    const core = plainWords(said.slice(0, end).join(" "));
    const rest = words.slice(words.length - said.length + end);
    if (!rest.every(isTrailer)) break;
    const meant = wanted.join(" ") === core.join(" ") || wanted.join(" ") === joined(said.join(" "));
    // One ordinary word is a name only if the sentence says so: "the login function".
    const generic = core.every((word) => QUALITIES.has(word) || CODE_NOUNS.has(word));
    const distinct =
      !generic && (core.length > 1 || /^(?:function|method|class|component)$/.test(rest[0]?.plain ?? ""));
    const given = joined(name) === core.join(" ") && IDENTIFIER.test(name) ? [name] : [];
    // Without "function" or the like, the words are a concept, and only a class is named after one.
    const isCode = rest.some(({ plain }) => CODE_NOUNS.has(plain));
    const candidates = [...given, ...spellings(core)].filter((spelling) => isCode || /^[A-Z]/.test(spelling));
    const known = meant && distinct ? candidates.find(isKnown) : undefined;
    if (known) return known;
  }
  return undefined;
}

export const symbolIn: Anchor = (phrase, name, isKnown) => {
  const head = headOf(phrase);
  if (head && (isPath(head.text) || CONSTANT.test(head.text))) return undefined;
  if (phrase.words.some(({ plain }) => OTHER_THINGS.has(plain))) return undefined;
  const named = phrase.role === "named" || phrase.role === "called";
  if (head && (looksLikeCode(head) || named)) {
    return IDENTIFIER.test(head.text) && isMeant(head, name) ? head.text : undefined;
  }
  return byItsWords(phrase, name, isKnown);
};

export const pathIn: Anchor = (phrase, name) => {
  const head = headOf(phrase);
  const written = head && templateOf(`\`${head.text}\``).names[0];
  if (!head || written?.kind !== "path" || written.text.startsWith("~")) return undefined;
  const path = written.text;
  return isMeant(head, name) || `/${path}`.endsWith(`/${name}`) || name.endsWith(`/${path}`) ? path : undefined;
};

export const placeIn: Anchor = (...args) => pathIn(...args) ?? symbolIn(...args);

/** A number with a unit is no head, and rightly: 30 seconds may be written 30_000. */
export const valueIn: Anchor = (phrase, name) => {
  const head = headOf(phrase);
  if (!head || !isMeant(head, name) || isPath(head.text) || PLACEHOLDER.test(head.text)) return undefined;
  // A piece of code can be laid out in many ways, and `a/b` is a path or a choice.
  if (head.mark === "code" && /\s|^[^/]+\/(?!\/)/.test(head.text)) return undefined;
  const distinct = head.mark || /^(?:--[a-z][\w-]+|\d+(?:\.\d+)*|[A-Z\d]+(?:_[A-Z\d]+)+)$/.test(head.text);
  return distinct && /[\p{L}\d]/u.test(head.text) ? head.text : undefined;
};

export const commandIn: Anchor = ({ words }, name) => {
  const said = words.filter(({ plain }) => !DETERMINERS.has(plain));
  const [first] = said;
  if (!isCommand(name) && !(first?.mark === "code" && name.includes(" "))) return undefined;
  if (first?.mark) return first.text === name ? name : undefined;
  const command = said.slice(0, said.findLastIndex((word) => !isTrailer(word)) + 1).map(({ text }) => text);
  return command.join(" ") === name ? name : undefined;
};
