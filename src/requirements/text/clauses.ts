// Splits a sentence into the things that it asks for, each beginning with its verb.
import { wordSet } from "../../base/text.ts";

export interface Clause {
  /** A piece of a template, with courtesies and asides taken out. */
  text: string;
  /** It is a suggestion, one of several ways, or holds only under a condition. */
  hedged: boolean;
  /** It asks for a change or forbids one, whether or not a rule can read it. */
  asks: boolean;
}

export const CHANGE_VERBS =
  wordSet(`add create implement write introduce define declare extract expose export make build
  generate include insert put append prepend provide support remove delete drop strip eliminate rename move replace swap
  switch change update modify edit fix adjust refactor rewrite rework restructure simplify improve optimize optimise
  set raise increase lower decrease reduce bump upgrade downgrade call invoke use wire hook plug register connect pass
  return throw handle validate document convert migrate split combine consolidate inline wrap enable disable allow
  prevent ensure keep leave preserve avoid stop restore revert undo extend populate store save print log show hide
  display clean tidy cover sort cache limit guard emit accept reject skip import initialize initialise configure
  correct resolve address port turn give have get speed thread mention reuse unify deduplicate patch`);
const OTHER_VERBS = wordSet(
  "run rerun execute verify check commit push read look test do don't dont never tell let explain",
);
/** Too common as nouns or in chat to be taken for a request without more. */
const WEAK_VERBS = wordSet(
  "have get give show turn pass log cache hook port thread keep stop skip address return build",
);

const OPENER =
  /^(?:[^\p{L}§]+|(?:ok(?:ay)?|yes|yeah|yep|no|nope|sure|great|good|nice|cool|thanks|alright|right|hmm+|oh|well|wait|sorry|btw|actually|first(?:ly)?|second|next|finally|lastly|one more thing|on second thoughts?|change of plans?)(?:[,.!:]| -| —|(?= (?!changes?\b|new\b|more\b|need\b|longer\b|other\b|extra\b|add\w+ )))|(?:and|but|so|also|now|then|just|simply|please|pls|additionally|instead|always|definitely|completely|fully|quickly|again|only(?! (?:change|edit|modify|touch) )|for now|similarly|while you(?:'re| are) (?:at it|there))\b|(?:step|phase|task|fix|part|change) §v\d+[a-z]?[:.]|(?:§v\d+|\d+[a-z])[.:)]|[a-z]\))\s*/u;
const COURTESY =
  /^(?:(?:can|could|would|will) (?:you|we|u)|let'?s|let us|(?:i|we)(?:'d| would)? (?:want|like|need)(?: you| us)? to|(?:we|you)(?:'ll| will)? (?:also )?(?:should|must|need to|have to|can|will)|needs? to|(?:make|be) sure (?:to|you|we)|remember to|don't forget to|go ahead and|help me(?: to)?|your (?:task|job) is to|time to|try to)\s+/;
const SUGGESTION =
  /^(?:consider|maybe|perhaps|optionally|ideally|possibly|probably|either|or|alternatively|(?:should|shall|can't|couldn't) we|(?:we|you) (?:could|might|may)|(?:i|we) (?:think|guess|reckon|wonder if|feel like|suggest|would(?! like))|i'd(?! like)|(?:how|what) about|why not|it would be (?:nice|good|better) to)\b,?\s*/;
const HEDGE =
  /\b(?:if (?:needed|necessary|any|it|that|there|not|they|we|you|possible|applicable|required|present|desired)|as needed|where needed|optional(?:ly)?(?![ \w]{0,20}§| \w+ (?:to|param))|may|might|maybe|perhaps|possibly|probably|likely|e\.g|for example|such as|something like|or(?! (?:more|less))|later|future|follow-up|eventually|temporar\w+|tbd)\b/;
const CONDITION = /^(?:if|when|once|unless|in case|after|before|for|while|since|because|to|on|at)\b[^,]{1,160}, /;
const PLACE_FIRST =
  /^(?:in|inside|within|from) ((?:the )?§[sp]\d+(?: (?!we|it|there)\w+)??(?: in §p\d+)?) ?[,:]? (?=(?:add|call|remove|delete|use|set|change|replace|rename|update|create|make|please) )(.+)/;
const WISH =
  /\b(?:should(?:n't)?|must(?:n't)?|needs? to|has to|have to|ought to)\b|\b(?:i|we)(?:'d| would)? (?:want|need|like) (?!to (?:know|understand|see))/;
const QUESTION =
  /^(?:why|what|how|when|where|which|who|is|are|was|were|does|did|do (?:we|you|i)|has|have (?:we|you)|would it|wouldn't|isn't|should i)\b/;

const SPLIT = /[,;] (?:and |but |then )*| (?:and|but|then)(?: then)? | [—–-] |(?<![\w)] ?§\w\d+): | (?=without )/g;

/** "adding" to "add", for the verbs that rules know. */
function stemOf(word: string): string {
  const root = word.replace(/ing$/, "");
  return [root, `${root}e`, root.slice(0, -1)].find((stem) => root !== word && CHANGE_VERBS.has(stem)) ?? word;
}

function opened(piece: string): { text: string; hedged: boolean; polite: boolean } {
  const clause = { text: piece, hedged: false, polite: /^(?:\w+,? )?(?:please|pls)\b/.test(piece) };
  for (let before = ""; before !== clause.text; ) {
    before = clause.text;
    clause.text = clause.text.replace(OPENER, "");
    clause.polite ||= COURTESY.test(clause.text);
    clause.text = clause.text.replace(COURTESY, "");
    if (!SUGGESTION.test(clause.text)) continue;
    clause.hedged = true;
    clause.text = clause.text.replace(SUGGESTION, "").replace(/^\w+/, stemOf);
  }
  return clause;
}

const verbOf = (text: string) => /^[a-z']+(?= |$)/.exec(text)?.[0] ?? "";

function startsClause(piece: string): boolean {
  const { text, polite } = opened(piece);
  const verb = verbOf(text);
  const isNoun = /^\w+(?: (?:to|in|of|from|and)\b|,|$)/.test(text);
  return polite || /^(?:no|without) /.test(text) || ((CHANGE_VERBS.has(verb) || OTHER_VERBS.has(verb)) && !isNoun);
}

/** Of what stands in brackets, only a file is kept, as a place, and the list in "remove these types (a, b)". */
function withoutAsides(template: string): string {
  return template
    .replace(/ ?\((?:in )?(§p\d+)[^()§]{0,30}\)/g, " in $1")
    .replace(/(?<=^(?:add|remove|delete|drop)\b[^§(]{1,50}s) \((§\w\d+(?:,? (?:and )?§\w\d+)*)\)/, " $1")
    .replace(/(?<=\b(?:tests?|coverage) for )[^§(]{1,60} \((§s\d+)\)/, "$1")
    .replace(/ ?\([^()]*\)/g, "")
    .replace(/,? (?:at |on |around |near |from )?~?lines? ~?(?:§v\d+|\d)[\d–-]*/g, "")
    .replace(
      /(?<=§s\d+[^§]{0,80}),? (?:and|with|along with|plus) (?=(?:an? |some )?(?:unit )?tests?(?: for |\W*$))/,
      ", and add ",
    )
    .replace(/[.!?:\s]+$/, "")
    .replace(/^((?:add|create|write) [^§:]{1,40}s)( (?:to|in) §p\d+)?: (§s\d+(?:(?:,|,? and) §s\d+)*)$/, "$1 $3$2")
    .replace(
      /^(§p\d+) (?:should|must|needs to) (?:export|define|have|contain) (an? [^§]{0,20}§s\d+(?: \w+)?)$/,
      "add $2 to $1",
    );
}

/** What a new function may do, or that neither this nor that be touched, makes the request no less firm. */
function isHedged(clause: string): boolean {
  const [main = ""] = clause.split(/ (?:that|which|so|because|returning|taking) /, 1);
  return HEDGE.test(/^(?:don'?t|do not|never|no|without|avoid)\b/.test(main) ? main.replaceAll(" or ", " ") : main);
}

export function clausesOf(template: string): Clause[] {
  const first = opened(withoutAsides(template));
  const isQuestion = QUESTION.test(first.text) && !/^when\b[^?]*$/.test(template);
  if (isQuestion) return [];
  const asideHedges =
    /\((?:or |if |optional|maybe|e\.g)|^(?:§v\d+\. )?(?:workaround|alternative|option(?:al)?|fallback)\b/.test(
      template,
    );
  const conditional = /^(?:if|unless|in case)\b/.test(first.text);
  let sentence = first.text.replace(CONDITION, "");
  const place = PLACE_FIRST.exec(sentence);
  if (place) sentence = place[2] ?? "";
  const pieces: string[] = [];
  const joints: string[] = [];
  let start = 0;
  for (const { 0: joint, index } of sentence.matchAll(SPLIT)) {
    if (!startsClause(sentence.slice(index + joint.length, index + joint.length + 80))) continue;
    pieces.push(sentence.slice(start, index));
    joints.push(joint);
    start = index + joint.length;
  }
  return [...pieces, sentence.slice(start)].map((piece, index, all) => {
    const { text, hedged, polite } = opened(piece);
    const verb = verbOf(text);
    const courteous = polite || (index === 0 && first.polite);
    // "We had a ticket to add X and remove Y" describes. Only a request carries on after a bare "and".
    const narrates =
      joints[index - 1] === " and " && !first.polite && !polite && !all.slice(0, index).some(startsClause);
    const commands =
      CHANGE_VERBS.has(verb) &&
      text.includes(" ") &&
      (courteous || !WEAK_VERBS.has(verb) || / (?:green|passing|working|fixed)$/.test(text));
    return {
      text: place && !/ (?:in|to|from) §[sp]/.test(text) ? `${text} in ${place[1]}` : text,
      hedged: hedged || first.hedged || asideHedges || conditional || isHedged(text) || narrates,
      asks:
        commands ||
        /^(?:don'?t|do not|never|no new|without) (?!know|think|understand|worry|see|mind|care)/.test(text) ||
        (WISH.test(text) && !template.endsWith("?")),
    };
  });
}
