// For each kind of suggestion, what a demand must say to bear it out.
import { plainWords } from "../../integrity/words.ts";
import type { Assertion } from "../requirement.ts";
import { isPath } from "../text/names.ts";
import { type Anchor, commandIn, type IsKnown, pathIn, placeIn, symbolIn, valueIn } from "./anchors.ts";
import type { Demand } from "./demands.ts";
import type { Kind, Suggestion } from "./question.ts";
import { CODE_NOUNS } from "./vocabulary.ts";

const WITHIN = "in inside within";

/** Lists of actions and roles are space-separated. */
interface Reading {
  /** Whether the demand is to do one of these, or not to. */
  does(actions: string): boolean;
  forbids(actions: string): boolean;
  /** The suggestion's name or place, if a phrase in one of these roles is about it. */
  name(anchor: Anchor, roles: string): string | undefined;
  place(anchor: Anchor, roles: string): string | undefined;
  has(roles: string, word?: RegExp): boolean;
  /** Whether the demand has no phrases but these, which could narrow it. */
  only(roles: string): boolean;
  isKnown: IsKnown;
}

function readingOf(demand: Demand, suggestion: Suggestion, isKnown: IsKnown): Reading {
  const inRoles = (roles: string) => demand.phrases.filter(({ role }) => roles.split(" ").includes(role));
  const find = (text: string) => (anchor: Anchor, roles: string) =>
    inRoles(roles)
      .map((phrase) => (text ? anchor(phrase, text, isKnown) : undefined))
      .find(Boolean);
  return {
    does: (actions) => !demand.negated && actions.split(" ").includes(demand.action),
    forbids: (actions) => demand.negated && actions.split(" ").includes(demand.action),
    name: find(suggestion.name),
    place: find(suggestion.place),
    has: (roles, word = /^/) => inRoles(roles).some(({ words }) => words.some(({ plain }) => word.test(plain))),
    only: (roles) => inRoles(roles).length === demand.phrases.length,
    isKnown,
  };
}

type Support = (reading: Reading) => Assertion | false | "" | undefined;

const CODE_NOUN = new RegExp(`^(?:${[...CODE_NOUNS].join("|")})$`);
const TESTS = /^(?:tests?|specs?|coverage)$/;
const UNCHANGED = /^(?:alone|untouched|unchanged|intact)$/;

/** A name of one word, such as `err` or `COUNT`, is too often something else's as well. */
function isCompound(name: string | false | undefined): name is string {
  return Boolean(name && plainWords(name).length > 1);
}

const located = (place: string | undefined) => (!place ? {} : isPath(place) ? { path: place } : { symbol: place });

function call({ name, place }: Reading, calleeRoles: string): Assertion | undefined {
  const [callee, caller] = [name(symbolIn, calleeRoles), place(placeIn, `subject from by into ${WITHIN}`)];
  return callee && caller && callee !== caller ? { type: "calls", caller, callee } : undefined;
}

function literal(value: string | undefined, place: string | undefined): Assertion | undefined {
  // Somewhere in any code there is a 3 or a "yes".
  if (!value || value === place || (!place && !/^--|\D.{5}/.test(value))) return undefined;
  return { type: "literal_in_body", value, ...located(place) };
}

const not = (assertion: Assertion | undefined): Assertion | undefined => assertion && { ...assertion, negated: true };

const SUPPORT: Record<Exclude<Kind, "other" | "no_new_dependencies">, Support> = {
  define: ({ does, name, has }) => {
    // "Add `x` to the output" puts something that exists in one more place.
    const isNew = has("object", CODE_NOUN) || (does("add") && !has(`subject to into on limit ${WITHIN}`));
    const symbol =
      (does("add put") && isNew && name(symbolIn, "object")) ||
      (does("add move") && has("object into", CODE_NOUN) && name(symbolIn, "named called")) ||
      (does("rename") && name(symbolIn, "to")) ||
      (does("move") && name(symbolIn, "into"));
    return symbol && { type: "symbol_exists", symbol };
  },
  remove: ({ does, name, place, only }) => {
    const symbol = does("remove rename") && name(symbolIn, "object");
    const path = place(pathIn, `from ${WITHIN}`);
    // Taken out of one place, it may rightly live on in others.
    const whole = path || (isCompound(symbol) && only(does("rename") ? "object to not" : "object state not"));
    return symbol && whole && { type: "symbol_exists", symbol, ...located(path), negated: true };
  },
  use: ({ does, name, isKnown }) => {
    const symbol = (does("use call wire") && name(symbolIn, "object")) || (does("replace") && name(symbolIn, "with"));
    return isCompound(symbol) && isKnown(symbol) && { type: "has_inbound_edge", symbol };
  },
  call: (reading) =>
    (reading.does("call use wire") && call(reading, "object through")) ||
    (reading.does("add put") && reading.has("object", /^calls?$/) && call(reading, "to")),
  stop_calling: (reading) =>
    (reading.forbids("call use") && reading.only(`subject object from by ${WITHIN}`) && not(call(reading, "object"))) ||
    (reading.does("remove") && reading.has("object", /^calls?$/) && not(call(reading, "to"))),
  test: ({ does, name, has }) => {
    const symbol =
      (does("test") && has("with state", TESTS) && name(symbolIn, "object")) ||
      (does("add put") && has("object", TESTS) && name(symbolIn, "for of covering subject"));
    return symbol && { type: "test_references", symbol };
  },
  add_text: ({ does, name, place }) =>
    (does("add put say") && literal(name(valueIn, "object with"), place(placeIn, `subject to into ${WITHIN}`))) ||
    // With no place in the code, "use `--json`" is advice on how to work.
    (does("use") &&
      place(placeIn, `subject ${WITHIN}`) &&
      literal(name(valueIn, "object"), place(placeIn, `subject ${WITHIN}`))) ||
    (does("set edit") && literal(name(valueIn, "to"), place(placeIn, `object subject ${WITHIN}`))) ||
    (does("replace") && literal(name(valueIn, "with"), place(placeIn, WITHIN))),
  remove_text: ({ does, forbids, name, place, only }) => {
    const [value, where] = [name(valueIn, "object"), place(placeIn, `subject from ${WITHIN}`)];
    const whole = where
      ? only(`subject object with from ${WITHIN}`)
      : does("remove") && only("object") && value?.startsWith("--");
    return (does("remove replace") || forbids("say use")) && whole && not(literal(value, where));
  },
  create_file: ({ does, name }) => {
    const path =
      (does("add") && name(pathIn, "object named called")) || (does("rename move") && name(pathIn, "to into"));
    return path && { type: "file_exists", path };
  },
  delete_file: ({ does, name, only }) => {
    const gone = (does("remove") && only("object state")) || (does("rename") && only("object to"));
    const path = gone && name(pathIn, "object");
    return path && { type: "file_exists", path, negated: true };
  },
  change_file: ({ does, name }) => {
    const path =
      (does("edit set") && name(pathIn, `object ${WITHIN}`)) ||
      (does("add put move") && name(pathIn, `subject to into ${WITHIN}`)) ||
      (does("remove rename replace") && name(pathIn, `from ${WITHIN}`));
    return path && { type: "file_changed", path };
  },
  leave_alone: ({ does, forbids, name, has, only }) => {
    const kept = (forbids("edit set") && only("object")) || (does("keep") && has("object state", UNCHANGED));
    const [path, symbol] = [name(pathIn, "object"), name(symbolIn, "object")];
    return kept && (path ? { type: "file_untouched", path } : symbol && { type: "symbol_untouched", symbol });
  },
  run: ({ does, name, has }) => {
    // "`setup`: run `git init`" says what some code is to do.
    const command = does("run") && !has("subject limit") && !has("in", /^$/) && name(commandIn, "object");
    return command && { type: "command_run", command };
  },
};

const NO_DEPENDENCIES =
  /\b(?:no|without|avoid|never|not|don['’]?t)(?: (?:add|introduc|install|pull|bring|want)\w*(?: in)?)?(?: any| a)?(?: (?:new|more|extra|additional|other|external|third-party)){1,2} (?:dependenc(?:y|ies)|deps|packages?|librar(?:y|ies))\b|\b(?:without|avoid|never|not|don['’]?t) (?:add|introduc|install|pull)\w*(?: in)?(?: any| a)? (?:dependenc(?:y|ies)|deps|packages?|librar(?:y|ies))\b/i;

const FOR_FILES: Partial<Record<Kind, Kind>> = { define: "create_file", remove: "delete_file" };

/** The assertion that the sentence bears out, if it does. */
export function supported(
  suggestion: Suggestion,
  sentence: string,
  demands: readonly Demand[],
  isKnown: IsKnown,
): Assertion | undefined {
  const kind = (isPath(suggestion.name) && FOR_FILES[suggestion.kind]) || suggestion.kind;
  if (kind === "other") return undefined;
  if (kind === "no_new_dependencies") {
    const match = NO_DEPENDENCIES.exec(sentence);
    const asked =
      match && (demands.length > 0 || /^\W*(?:(?:and|but|also|please)\W+)*$/i.test(sentence.slice(0, match.index)));
    return asked ? { type: kind } : undefined;
  }
  const read = (pointer: Suggestion) => demands.map((demand) => readingOf(demand, pointer, isKnown));
  if (kind !== "use" && kind !== "call") return read(suggestion).map(SUPPORT[kind]).find(Boolean) || undefined;
  // Models mix these two up, and the two ends of a call. The sentence settles both.
  const swapped = read({ ...suggestion, name: suggestion.place, place: suggestion.name });
  const calls = [...read(suggestion), ...swapped].map(SUPPORT.call);
  return [...calls, ...read(suggestion).map(SUPPORT.use)].find(Boolean) || undefined;
}
