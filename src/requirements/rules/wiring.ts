// "Call X from Y", "wire X in", "add a test for X", "run X".
import { namesIn } from "../text/names.ts";
import { commandsIn } from "./commands.ts";
import {
  ADJECTIVES,
  DEFINITION,
  firm,
  LIST,
  nameAt,
  PLACE,
  pattern,
  placeIn,
  type Reading,
  type Rule,
  SYMBOL,
  tentative,
} from "./rule.ts";

const IT = `${SYMBOL}|it|this|them|that|the (?:new )?${DEFINITION}`;
const NOUN = `(?: ${DEFINITION})?`;
const WITHIN = `(?:from within|from inside|from|in|inside|within|into|up to|up in|to|with|at the (?:start|top|beginning|end) of)`;

const CALLS = [
  pattern`^(?<verb>call|invoke|use|wire|hook|plug|register|add (?:an? )?calls? to)(?: up)? ${ADJECTIVES}(?<callee>${IT})${NOUN}(?: [a-z]+){0,4}? ${WITHIN} (?:both )?${ADJECTIVES}(?<callers>${LIST})`,
  pattern`^(?<verb>add) (?:an? )?(?<callee>${SYMBOL}) calls? ${WITHIN} ${ADJECTIVES}(?<callers>${LIST})`,
  pattern`^(?:make sure|ensure|make|have|update|change|modify|refactor|get)(?: that)? ${ADJECTIVES}(?<callers>${LIST})${NOUN}(?: in ${PLACE})?(?: to| so (?:that )?it)?(?: also| always)? (?<verb>call|invoke|use|delegate to)s? ${ADJECTIVES}(?<callee>${IT})`,
  pattern`^(?:the )?(?<callers>${LIST})${NOUN} (?:should|must|needs? to|has to)(?: also| always| now)? (?<verb>call|invoke|use) ${ADJECTIVES}(?<callee>${IT})`,
  pattern`^(?:(?:make sure|ensure)(?: that)? )?(?:the )?(?<callee>${IT})${NOUN} (?:should be|must be|needs to be|is|gets) (?<verb>call|invoke|use)e?d (?:from|in|by|inside) ${ADJECTIVES}(?<callers>${LIST})`,
];
const WIRED = pattern`^(?<verb>wire|hook|plug|register|call|invoke|use)(?: up| in)? ${ADJECTIVES}(?<callee>${IT})(?!\w)|^(?:make sure|ensure)(?: that)? (?<subject>${IT})${NOUN} (?:is|gets) (?:actually )?(?:used|called|wired)`;

export const calls: Rule = (phrase) => {
  const found = CALLS.map((each) => each.exec(phrase.text)?.groups).find(Boolean);
  // "X is called from Y" is a description unless something asks for it.
  if (found && / (?:is|gets) /.test(phrase.text) && !/^(?:make|ensure|call|use|wire|add)/.test(phrase.text)) return [];
  const callee = nameAt(found?.callee, phrase);
  const callers = namesIn(found?.callers, phrase).filter(({ kind }) => kind === "symbol" || kind === "path");
  if (callee?.kind === "symbol" && callers.length && !/^(?:call|use)\b.* (?:to|with) §/.test(phrase.text))
    return callers.map(({ text }) => firm({ type: "calls", caller: text, callee: callee.text }));

  const wired = WIRED.exec(phrase.text)?.groups;
  const name = nameAt(wired?.callee ?? wired?.subject, phrase);
  if (name?.kind !== "symbol") return [];
  if (!/^(?:call|invoke|use)$/.test(wired?.verb ?? "") || name === phrase.topic)
    return [firm({ type: "has_inbound_edge", symbol: name.text })];
  return [tentative({ type: "literal_in_body", value: name.text })];
};

const TESTS = pattern`^(?:add|write|create|include|implement|extend|new) ${ADJECTIVES}(?:tests?|specs?|coverage)(?: cases?| coverage)?(?: (?:in|to) §p\d+)?:? (?:for|of|on|covering|around|(?:that|which|to) (?:cover|exercise|call|check|test)s?) ${ADJECTIVES}(?<list>${LIST}|it|this|them|that|the (?:new )?${DEFINITION})(?![\w'])`;
const COVER = pattern`^(?:cover|unit[- ]test) ${ADJECTIVES}(?<list>${LIST}|it)(?!\w)`;
const SUITE = pattern`^(?:the )?tests?(?: suite)? (?:for|of) (?<list>${LIST}) (?:should|must|needs? to) (?:include|cover|check)`;
const BARE_TESTS = /^(?:add|write|include) (?:an? |some )?(?:unit )?tests?(?: too| as well)?$/;

export const tests: Rule = (phrase) => {
  const list = (TESTS.exec(phrase.text) ?? COVER.exec(phrase.text) ?? SUITE.exec(phrase.text))?.groups?.list;
  if (!list && !BARE_TESTS.test(phrase.text)) return [];
  const named = list?.includes("§") ? namesIn(list, phrase) : [phrase.topic];
  const readings = named.flatMap((name) =>
    name?.kind === "symbol" ? [(list ? firm : tentative)({ type: "test_references", symbol: name.text })] : [],
  );
  const files = placeIn(phrase.text, phrase, "to|in").paths.filter((path) => /test|spec/i.test(path));
  return [...readings, ...files.map((path) => firm({ type: "file_changed", path }))];
};

export const runs: Rule = (phrase): Reading[] =>
  /^(?:(?:re-?run|run|execute)\b|(?:verify|check|test|confirm)\b.* (?:with|by running|via)|(?:make sure|ensure)(?: that)? (?=§c\d+ (?:still )?(?:pass|succeed|is green)))/.test(
    phrase.text,
  )
    ? namesIn(phrase.text.split(/ (?:instead of|rather than|not) /, 1)[0], phrase).flatMap(({ text }) =>
        commandsIn(text),
      )
    : [];
