// "Remove X", "rename X to Y", "move X to a file", "replace X with Y".
import { parentOf } from "../../base/paths.ts";
import { type Name, namesIn } from "../text/names.ts";
import {
  ADJECTIVES,
  DEFINITION,
  END,
  FILE,
  firm,
  LIST,
  NAME,
  nameAt,
  pattern,
  placeIn,
  type Reading,
  type Rule,
  SETTING,
  tentative,
} from "./rule.ts";

const REMOVES = "remove|delete|drop|inline|strip out|eliminate|get rid of|do away with|take out|rip out";
const NOUN = `(?: (?:${DEFINITION}|${SETTING}|${FILE}))*`;

const REMOVAL = pattern`^(?:${REMOVES}):? (?<before>${ADJECTIVES}|(?:all |the )*(?:calls?|references?|uses?|usages?) (?:to|of) )(?<list>${LIST})(?<rest>.*)`;
const TO_BE_REMOVED = pattern`^(?:the )?(?<list>${LIST})${NOUN} (?:(?:is|are) [^§]{1,80} and )?(?:should|must|can|needs? to) be (?:removed|deleted|dropped)(?<rest>.*)`;
const HEAD = pattern`^(?<noun>${NOUN})${END}`;

export const removals: Rule = (phrase) => {
  const { before = "", list, rest = "" } = (REMOVAL.exec(phrase.text) ?? TO_BE_REMOVED.exec(phrase.text))?.groups ?? {};
  const nouns = HEAD.exec(rest)?.groups?.noun;
  const isUse = /\b(?:calls?|references?|uses?|usages?|imports?)\b/.test(before + rest.slice(0, 12));
  if (nouns === undefined && !isUse) return [];
  const place = placeIn(rest.split(/ (?:that|which|so|since|because|[—–-])/, 1)[0] ?? "", phrase, "from|in|inside");
  const path = place.paths[0] ?? phrase.file;
  // "From the response" or "when it is empty" leaves the name in use elsewhere.
  const narrowed =
    /^ (?:from|in|inside|when|if|on|for|after|before|at) (?!(?:the )?(?:§|code(?:base)?|repo|project))/.test(
      rest.slice(nouns?.length),
    );
  const sure =
    narrowed || / (?:when|if|unless|except|only)\b/.test(rest) || phrase.text.startsWith("inline") ? tentative : firm;
  return namesIn(list, phrase).flatMap(({ kind, text }): Reading[] => {
    if (kind === "path")
      return place.paths.length || place.symbol || isUse
        ? []
        : [sure({ type: "file_exists", path: text, negated: true })];
    if (kind === "command" || /^[\d.]+$/.test(text)) return [];
    const { symbol } = place;
    if (kind === "symbol" && symbol && /\bcalls?\b/.test(before + rest.slice(0, 12)))
      return [firm({ type: "calls", caller: symbol, callee: text, negated: true })];
    if (kind === "symbol" && !isUse && !symbol)
      return [sure({ type: "symbol_exists", symbol: text, path, negated: true })];
    const isExact = kind !== "value" && (symbol !== undefined || place.paths.length > 0 || !isUse);
    return [(isExact ? sure : tentative)({ type: "literal_in_body", value: text, symbol, path, negated: true })];
  });
};

const RENAME = pattern`^(?:rename|change the name of|make(?= §s\d+ → §s)):? ${ADJECTIVES}(?<from>${NAME}|it|that|this)${NOUN}(?: in ${NAME})?(?: back)? (?:to|as|→) ${ADJECTIVES}(?<to>${NAME})(?<rest>.*)`;
const RENAME_TO = pattern`^(?:rename(?: [\w-]+){0,4} to|(?:call|name) (?<from>it|that|this)|(?:call|name) the ${DEFINITION}) (?<to>${NAME})(?<rest>$| instead.*|,.*)`;
const PASSIVE = pattern`^(?:the )?(?<from>${NAME})${NOUN} (?:should|must|needs to) be (?:renamed(?: to)?|called|named) (?<to>${NAME})(?<rest>.*)`;
const ANOTHER = pattern`^(?:,| and|, and) (?<from>${NAME}) (?:to|→) (?<to>${NAME})(?<rest>.*)`;

export const renames: Rule = (phrase) => {
  const readings: Reading[] = [];
  let found = (RENAME.exec(phrase.text) ?? RENAME_TO.exec(phrase.text) ?? PASSIVE.exec(phrase.text))?.groups;
  while (found) {
    const [from, to] = [nameAt(found.from, phrase), nameAt(found.to, phrase)];
    if (to) readings.push(presence(to, false, from));
    if (from && to && from.text !== to.text)
      readings.push(presence(from, true, undefined, placeIn(phrase.text, phrase, "in").paths[0] ?? phrase.file));
    found = ANOTHER.exec(found.rest ?? "")?.groups;
  }
  return readings;
};

function presence({ kind, text }: Name, negated: boolean, old?: Name, path?: string): Reading {
  const polarity = negated ? { negated } : {};
  if (kind === "symbol") return firm({ type: "symbol_exists", symbol: text, path, ...polarity });
  if (kind !== "path")
    return (kind === "flag" ? firm : tentative)({ type: "literal_in_body", value: text, path, ...polarity });
  const intoFolder = text.endsWith("/") && old?.kind === "path" && !old.text.endsWith("/");
  const file = intoFolder ? text + old.text.slice(old.text.lastIndexOf("/") + 1) : text;
  return firm({ type: "file_exists", path: file, ...polarity });
}

const MOVE = pattern`^move:? ${ADJECTIVES}(?<list>${LIST})${NOUN}(?: (?:from|out of) ${NAME})? (?:to|into|→) ${ADJECTIVES}(?<to>§p\d+)`;

export const moves: Rule = (phrase) => {
  const { list, to } = MOVE.exec(phrase.text)?.groups ?? {};
  const target = nameAt(to, phrase);
  if (!target) return [];
  return namesIn(list, phrase).flatMap((name) => {
    if (name.kind === "symbol") return [firm({ type: "symbol_exists", symbol: name.text, path: target.text })];
    if (name.kind !== "path") return [];
    // A bare file name would still match the file in its new place.
    return [presence(target, false, name), ...(parentOf(name.text) ? [presence(name, true)] : [])];
  });
};

const REPLACEMENT = pattern`^(?:replace|swap|switch from|change):? ${ADJECTIVES}(?:(?<from>${NAME})(?: [\w-]+){0,2}|[^§]{1,60}?)(?: in ${NAME})? (?:with|for|by|→) ${ADJECTIVES}(?:(?:call|calls) to )?(?<to>${NAME})`;
const INSTEAD = pattern`^(?:use|call) ${ADJECTIVES}(?<to>${NAME})(?: [\w-]+)?(?: in ${NAME})? (?:instead of|rather than) ${ADJECTIVES}(?<from>${NAME})?`;

/** Which of the old uses are meant is seldom said, so neither half is firm unless a definition is named as the place. */
export const replacements: Rule = (phrase) => {
  const found = (REPLACEMENT.exec(phrase.text) ?? INSTEAD.exec(phrase.text))?.groups;
  if (!found || (phrase.text.startsWith("change") && !phrase.text.includes("→"))) return [];
  const [from, to] = [nameAt(found.from, phrase), nameAt(found.to, phrase)];
  const { paths, symbol } = placeIn(phrase.text, phrase, "in|inside");
  const path = paths[0] ?? phrase.file;
  const usable = (name: Name | undefined): name is Name => name !== undefined && name.kind !== "path";
  const sure = to?.kind === "symbol" && (symbol || paths.length) ? firm : tentative;
  return [
    ...(usable(to) ? [sure({ type: "literal_in_body", value: to.text, symbol, path: paths[0] })] : []),
    ...(usable(from) && !to?.text.includes(from.text)
      ? [tentative({ type: "literal_in_body", value: from.text, symbol, path, negated: true })]
      : []),
  ];
};
