import { wordSet } from "../../base/text.ts";

const VERBS = {
  add: "add create write implement introduce define declare",
  put: "put include insert append provide support accept take expose export",
  remove: "remove delete drop kill eliminate strip rid ditch nuke scrap axe",
  edit: "touch modify edit alter update fix refactor rewrite adjust tweak extend simplify clean correct",
  set: "change set bump raise lower increase decrease reduce switch default cap limit",
  say: "return print log say show display throw emit send respond answer output",
  rename: "rename",
  replace: "replace swap",
  move: "move extract split pull factor",
  call: "call invoke",
  use: "use reuse go",
  wire: "wire hook plug register",
  test: "test cover",
  run: "run rerun re-run execute",
  keep: "keep leave stay remain",
  /** These only end the demand before them. */
  other:
    "check look read see find review explain tell verify confirm investigate compare copy follow mention document describe commit push open search try start ignore skip rely import pass handle ask build generate",
};

export type Action = keyof typeof VERBS;

const isAction = (name: string): name is Action => name in VERBS;

const ACTIONS = new Map(
  Object.keys(VERBS)
    .filter(isAction)
    .flatMap((action) => VERBS[action].split(" ").map((verb) => [verb, action] as const)),
);

export function actionOf(word: string): Action | undefined {
  return ACTIONS.get(word);
}

/** The action of "calls", "removed" or "using". */
export function inflectedActionOf(word: string): Action | undefined {
  const stem = word.replace(/(?:ed|ing|s)$/, "");
  return [word, stem, `${stem}e`, stem.slice(0, -1), stem.replace(/i$/, "y")].map(actionOf).find(Boolean);
}

/** May stand between the start of a clause and its verb. */
export const LEAD_INS = wordSet(`please pls also then now just first next finally and so ok okay yes yeah oh actually
  let's lets let us go ahead get rip can could would will you we i i'd we'll you'll like want need needs have to should must
  do don't dont not never stop avoid no longer always be sure make remember forget completely simply kindly ever`);

export const MODALS = wordSet("should shouldn't must mustn't needs need has ought shall");

export const NEGATIONS = wordSet(
  "not don't dont never no stop avoid doesn't shouldn't mustn't without nothing neither nor",
);

export const JOINS = /^(?:,|&|and|or|nor)$/;

/** Leave it open whether the thing is to be done. */
export const HEDGES = wordSet(`if unless maybe perhaps possibly probably might may optional optionally eventually later
  someday whether either consider except until otherwise temporarily`);

export const PREPOSITIONS = wordSet(`in inside within into to from for of on at with by via through under over
  named called covering instead than before after about across between`);

/** What follows explains the demand, and is no part of it. */
export const SUBORDINATORS = wordSet(`because since so that which who where when whenever while like as e.g eg i.e
  similar using based matching it's is are was were but whose how what why ( - – —`);

/** Say what sort of code a name is. */
export const CODE_NOUNS = wordSet(`function functions func fn method methods helper helpers class component hook type
  interface struct enum trait constant const variable field fields property prop attribute parameter param argument`);

/** May follow a name without making it part of another thing, as "cache" does in "the `parse` cache". */
export const TRAILERS = wordSet(`file files module script folder directory flag option setting string message text value
  error header command endpoint route key call calls too also again entirely completely altogether please now first
  anymore anywhere everywhere alone untouched unchanged intact out up away well all directly thanks`);

/** Say that a name is no function, class or field. */
export const OTHER_THINGS = wordSet(`file files module script folder directory flag option setting string message text
  header command endpoint route key call calls import package dependency branch column table index label variable local`);

/** Say what a function is like, not what it is called. */
export const QUALITIES = wordSet(
  "private public static async test unit utility shared generic custom single separate base",
);

/** May precede a name that is given by its words. */
export const DETERMINERS = wordSet(`a an the our my this these those that its new old unused dead legacy existing
  deprecated small simple whole entire up out of both any`);
