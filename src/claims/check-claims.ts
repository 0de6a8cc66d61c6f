// Ties each check that a sentence names to the words that say it went well.
import { wordSet } from "../base/text.ts";
import type { Vocabulary } from "./claim.ts";
import { idiomsIn } from "./idioms.ts";
import { isAsserted, isTakenBack } from "./mood.ts";
import { type Named, type Subject, subjectsIn } from "./subjects.ts";
import { type Success, successAt } from "./success.ts";
import { phraseAt, type Token, wordAt } from "./tokens.ts";

/** What may stand between a subject and its success. */
const GLUE =
  wordSet(`is are was were has have been now still all both also again fully each remain remains remained stay stays stayed continue continues
  come comes came back run runs ran finished finishes completed completes complete returns returned report reports reported reporting shows showed found finds
  gives produces prints look looks already currently locally went goes do does did itself myself with total then finally verified confirmed result results status`);
const SINGULAR = wordSet("is was has remains stays");
const POINTS_BACK = wordSet("all both they it everything which each they're it's");
const SEPARATORS = wordSet(": — |");
const JOINERS = wordSet(", and + & / plus");
const PREPOSITIONS = wordSet("in on for across under against from of via at covering including over after using");
const ENDS_A_PHRASE = wordSet(
  "is are was were has have not fail fails failed failing that which but so because to should will would when if cover covers",
);
const OPENS_A_CLAUSE = wordSet(
  "and but with plus then now also yes where since because as while though although confirmed verified confirms confirming shows meaning",
);
const BAD_NEWS =
  /\b(?:fail\w*|error\w*|not|n't|skipped|blocked|unable|cannot|timed|timeout|pending|hangs?|aborted|interrupted|broken|red|crash\w*|running|unavailable|missing)\b|n't\b/;

interface Link {
  success: Success;
  /** Whether the sentence restarts between the subject and the success: "ran the tests; they pass". */
  resumed: boolean;
  /** Names in a prepositional phrase on the way: "tests in `cart_test.py` pass". */
  places: string[];
}

/** `inReport`: it stands under a heading such as "Verification". */
export function checksClaimedIn(tokens: readonly Token[], vocabulary: Vocabulary, inReport: boolean): Named[] {
  const subjects = subjectsIn(tokens, vocabulary);
  const claims: Named[] = [];
  const used = new Set<number>();
  const reported = reportStart(tokens, inReport);
  for (const subject of subjects) {
    const link = linkRight(subject, subjects, tokens);
    const asserted = isAsserted(tokens, subject.start);
    if (link) {
      const firm =
        asserted && !isTakenBack(tokens, link.success.end) && (link.resumed || opensClause(tokens, subject.start));
      // "It type-checks cleanly" looks like a subject and a success, but the idioms must see it.
      if (!firm && asserted && /^(?:type-?checks|lints|builds)$/.test(wordAt(tokens, subject.end - 1))) continue;
      for (let index = subject.start; index < link.success.end; index++) used.add(index);
      if (!firm) continue;
      // "CI passes because it skips that test" explains something. It does not report a run.
      const loose = wordAt(tokens, link.success.end) === "because" ? { loose: true } : {};
      claims.push(
        ...subject.checks.map((check) => ({ ...completed(check, link), ...loose })),
        ...listedBeside(subject, tokens, vocabulary),
      );
    } else if (asserted && followsSuccess(subject, subjects, tokens)) claims.push(...subject.checks);
    else if (asserted && subject.start >= reported && isListedAsRun(subject, tokens)) claims.push(...subject.checks);
  }
  for (const [index, { inner }] of tokens.entries()) {
    if (inner && !used.has(index) && isAsserted(tokens, index))
      claims.push(...checksClaimedIn(inner, vocabulary, false));
  }
  // In "12 new tests for the parser, all green", "all" is those tests.
  const antecedent = subjects.findLast(({ start, checks }) => !used.has(start) && checks[0]?.kind === "tests");
  const pointsBack = ({ kind, loose }: Named) => antecedent && loose && (kind === "checks" || kind === "tests");
  claims.push(
    ...idiomsIn(tokens, used, vocabulary).map(
      (claim): Named => (pointsBack(claim) ? { ...claim, kind: "tests", scope: "part" } : claim),
    ),
  );
  if (!claims.length) claims.push(...likelyClaim(subjects, tokens, used));
  // "The null check passes" and "the record types are clean" are about the code, not about a tool.
  return claims.filter(
    ({ kind, qualifiers, formatting }) =>
      !qualifiers.length ||
      (kind !== "checks" && kind !== "types" && !formatting) ||
      (qualifiers.length === 1 && /^(?:typescript|ts|python|strict|frontend|backend|code)$/i.test(qualifiers[0] ?? "")),
  );
}

const GOOD_STATE =
  /^(?:(?:is|are) (?:(?:now|all|fully) )?(?:stable|reliable|fixed|working|good|fine)|(?:now )?works?)(?: now| again| [.,;!—]|$)/;

/** A check named at the start of a clause, and good news later in it, in a build that the grammar does not know. */
function likelyClaim(subjects: readonly Subject[], tokens: readonly Token[], used: ReadonlySet<number>): Named[] {
  const subject = subjects.find(
    ({ start }) => !used.has(start) && opensClause(tokens, start) && isAsserted(tokens, start),
  );
  if (!subject || BAD_NEWS.test(phraseAt(tokens, 0, tokens.length).replace(/\b(?:0|no) \w+/g, ""))) return [];
  const goodNews = tokens.some(({ word }, index) => {
    const success =
      index >= subject.end && index < subject.end + 14 && /^(?:pass|green)/.test(word)
        ? successAt(tokens, index)
        : undefined;
    return (
      success &&
      isAsserted(tokens, index) &&
      !isTakenBack(tokens, success.end) &&
      /^(?:all|both|are|now|still|kept|\d\S*|)$/.test(wordAt(tokens, index - 1))
    );
  });
  const isGood = goodNews || GOOD_STATE.test(phraseAt(tokens, subject.end, 4));
  return isGood
    ? subject.checks.map((check) => ({
        ...check,
        scope: "part",
        qualifiers: [],
        count: undefined,
        loose: true,
        ifItRan: true,
      }))
    : [];
}

function completed(check: Named, { success, places }: Link): Named {
  const counted =
    success.count !== undefined &&
    (check.kind === "tests" || check.kind === "ci") &&
    (check.count === undefined || success.counted);
  const claim = counted ? { ...check, count: success.count, total: success.total } : { ...check };
  if (success.noWarnings) claim.noWarnings = true;
  const result = counted && check.count !== undefined ? { ...claim, qualifiers: [] } : claim;
  return places.length && !check.command
    ? {
        ...result,
        scope: "part",
        qualifiers: check.kind === "tests" ? [...result.qualifiers, ...places] : result.qualifiers,
      }
    : result;
}

function opensClause(tokens: readonly Token[], start: number): boolean {
  const before = tokens[start - 1];
  if (!before || (before.type !== "word" && before.type !== "code" && before.type !== "number")) return true;
  if (before.word === "so") return /\b(?:now|still|again)\b/.test(phraseAt(tokens, start, 8));
  if (before.word === "that") return /^(?:confirmed|verified|confirms|checked|shows)$/.test(wordAt(tokens, start - 2));
  return OPENS_A_CLAUSE.has(before.word);
}

function linkRight(subject: Subject, subjects: readonly Subject[], tokens: readonly Token[]): Link | undefined {
  const link = { resumed: false, places: [] as string[] };
  let joined = false;
  let others = 0;
  let singular = false;
  for (let index = subject.end; index < tokens.length && index < subject.end + 60; ) {
    const token = tokens[index];
    const word = token?.word ?? "";
    const other = subjects.find(({ start }) => start === index);
    const success =
      other && token?.type === "number" && !/^(?:0|\d+\/\d+)$/.test(word)
        ? undefined
        : token?.inner
          ? asideSuccess(token.inner, index)
          : successAt(tokens, index);
    if (success) {
      // In "updated the tests and the build passes", the verb is the build's alone.
      if (others && joined && (singular || success.singular) && !link.resumed) return undefined;
      const after = wordAt(tokens, index - 1);
      return {
        ...link,
        success,
        resumed: link.resumed || token?.inner !== undefined || token?.type === "tick" || (after === "," && !others),
      };
    }
    if (other) {
      const clauseBreak =
        !others &&
        phraseAt(tokens, index - 2, 2) === ", and" &&
        !subjects.some(({ end }) => wordAt(tokens, end) === "," && end + 1 === subject.start);
      if (
        clauseBreak ||
        (!joined && !link.resumed) ||
        (link.resumed &&
          other.checks[0]?.kind !== subject.checks[0]?.kind &&
          subject.checks[0]?.kind !== "checks" &&
          !subject.checks[0]?.command)
      )
        return undefined;
      link.resumed ||=
        other.checks[0]?.kind === subject.checks[0]?.kind &&
        !subject.checks[0]?.qualifiers.length &&
        other.checks[0]?.scope === "all";
      others++;
      index = other.end;
    } else if (PREPOSITIONS.has(word) && wordAt(tokens, index + 1) !== "which") {
      const end = endOfPhrase(tokens, index + 1, subjects);
      if (word === "in" || word === "for" || word === "under" || word === "covering")
        link.places.push(...placesIn(tokens.slice(index + 1, end)));
      index = end;
    } else {
      if (POINTS_BACK.has(word) && /^(?:[,;:—|]|and|)$/.test(wordAt(tokens, index - 1))) link.resumed = true;
      else if (
        /^(?:that|which) (?:were|was|had been) (?:failing|red|broken)/.test(phraseAt(tokens, index, 4)) &&
        index === subject.end
      ) {
        link.places.push("failing");
        index += wordAt(tokens, index + 1) === "had" ? 3 : 2;
      } else if (word === "of" && wordAt(tokens, index + 1) === "which") index++;
      else if (SEPARATORS.has(word)) link.resumed = true;
      else if (JOINERS.has(word)) joined = true;
      else if (word === ";" && POINTS_BACK.has(wordAt(tokens, index + 1))) link.resumed = true;
      else if (word === "to" && wordAt(tokens, index - 1).startsWith("continue")) singular = false;
      else if (
        tokens[index - 1]?.type === "number" &&
        /^(?:examples|runs|assertions|files|suites|packages|crates|cases|skipped)$/.test(word)
      )
        singular = false;
      else if (link.resumed && /^all \d+ [a-z]+s /.test(phraseAt(tokens, index - 2, 4))) singular = false;
      else if (SEPARATORS.has(wordAt(tokens, index - 1)) && /^\d+\/\d+$/.test(wordAt(tokens, index + 1)))
        link.places.push(token?.text ?? "");
      else if (token?.type === "code" && (joined || link.resumed) && !isResultInCode(token)) others++;
      else if (token?.type === "code" && isResultInCode(token))
        return { ...link, success: { end: index + 1, count: Number(/\d+/.exec(token.text)?.[0]), counted: true } };
      else if (
        !GLUE.has(word) &&
        !/^[a-z]{4,}ly$/.test(word) &&
        token?.type !== "aside" &&
        !(token?.type === "number" && link.resumed)
      )
        return undefined;
      if (
        /^(?:previously|originally|initially|partially|mostly|nearly|hardly|rarely|usually|normally|only|probably|likely|hopefully)$/.test(
          word,
        )
      )
        return undefined;
      singular ||= SINGULAR.has(word);
      index++;
    }
  }
  return undefined;
}

function isResultInCode({ text }: Token): boolean {
  return /^[1-9]\d* (?:tests? )?pass/.test(text) && !/\b[1-9]\d* (?:fail|error)/.test(text);
}

/** "(0 issues)", "(all pass)", "(48 tests, 0 failures)". */
function asideSuccess(inner: readonly Token[], index: number): Success | undefined {
  for (const [position, token] of inner.slice(0, 6).entries()) {
    const success = successAt(inner, position);
    if (success) return { ...success, end: index + 1, singular: false };
    if (token.type !== "number" && !GLUE.has(token.word) && !/^(?:,|tests?)$/.test(token.word)) break;
  }
  return undefined;
}

function endOfPhrase(tokens: readonly Token[], from: number, subjects: readonly Subject[]): number {
  let index = from;
  for (; index < from + 8; index++) {
    const token = tokens[index];
    if (!token || token.type === "mark" || token.type === "cross" || ENDS_A_PHRASE.has(token.word)) break;
    if (
      index > from &&
      (successAt(tokens, index) ||
        token.word === "and" ||
        token.type === "aside" ||
        subjects.some(({ start }) => start === index))
    )
      break;
  }
  return index;
}

function placesIn(tokens: readonly Token[]): string[] {
  const names = tokens.filter(
    ({ type, word }) =>
      type === "code" ||
      (type === "word" && !GLUE.has(word) && !/^(?:the|this|my|repo|project|repository)$/.test(word)),
  );
  return names.map((token) => token.text);
}

/** "`make check` (lint, types and tests) passes" claims each of the three. */
function listedBeside(subject: Subject, tokens: readonly Token[], vocabulary: Vocabulary): Named[] {
  const [check] = subject.checks;
  const aside = tokens[subject.end]?.inner;
  if (!aside || !check || (check.kind !== "checks" && check.kind !== "ci") || BAD_NEWS.test(phraseAt(aside, 0, 30)))
    return [];
  if (check.kind === "ci") return [];
  return subjectsIn(aside, vocabulary).flatMap(({ checks }) =>
    checks.map((inner) => ({
      ...inner,
      qualifiers: [],
      command: check.command ?? inner.command,
      viaHook: check.viaHook,
      loose: !check.command,
    })),
  );
}

/** "passes all tests", "a clean build", "✅ lint, types". */
function followsSuccess(subject: Subject, subjects: readonly Subject[], tokens: readonly Token[]): boolean {
  const after = tokens[subject.end];
  if (
    after &&
    (after.type === "word" || after.type === "code") &&
    !/^(?:and|with|now|locally|again|on|in|cleanly|too)$/.test(after.word)
  )
    return false;
  let start = subject.start;
  for (const earlier of subjects.toReversed()) {
    if (
      earlier.end < start &&
      start - earlier.end <= 2 &&
      tokens.slice(earlier.end, start).every(({ word }) => JOINERS.has(word))
    )
      start = earlier.start;
  }
  const before = tokens[start - 1];
  const rest = phraseAt(tokens, subject.end, 12);
  if (before?.type === "tick")
    return (
      start === 1 &&
      !/^[:—]/.test(rest) &&
      !BAD_NEWS.test(rest) &&
      !subject.checks[0]?.qualifiers.length &&
      !/^(?:and|with|in|on) /.test(rest.replace(/^and (?:lint|build|type|test)/, ""))
    );
  if (before?.word === ":" && start === 2) return /^(?:passed|passing|green|clean)$/.test(wordAt(tokens, 0));
  if (/^(?:passes|passed|pass)$/.test(before?.word ?? ""))
    return !/^(?:types|test)$/.test(wordAt(tokens, subject.end - 1));
  if (/^(?:runs|ran)$/.test(before?.word ?? "")) return wordAt(tokens, start - 2) === "successfully";
  if (before?.word === "passing") return /^(?:is|are|now|and)$/.test(wordAt(tokens, start - 2));
  return (
    /^(?:clean|green|successful)$/.test(before?.word ?? "") &&
    subject.checks[0]?.kind !== "tests" &&
    /^(?:[,:—]|and|with|)$/.test(wordAt(tokens, start - 2))
  );
}

/** The index from which a bare command counts as a claim that it passed. */
function reportStart(tokens: readonly Token[], inReport: boolean): number {
  if (inReport) return 0;
  const index = tokens.findIndex((token, at) => {
    const phrase = /^(?:ver|val|tes|che)/.test(token.word) ? phraseAt(tokens, at, 5) : "";
    return (
      /^(?:verified|validated|tested|checked) (?:(?:it|this|locally|everything|the \w+) )?(?:with|via|using|by running|:)/.test(
        phrase,
      ) ||
      (at === 0 && /^(?:verification|validation|checks|tests)(?: (?:run|done|i ran|passed))? :/.test(phrase))
    );
  });
  return index < 0 ? Number.POSITIVE_INFINITY : index;
}

function isListedAsRun(subject: Subject, tokens: readonly Token[]): boolean {
  const [check] = subject.checks;
  if (!check?.command && !(check?.tool && tokens[subject.start]?.type === "code")) return false;
  if (!/^(?:[,:;+&|]|and|with|via|using|running|ran|plus|then|)$/.test(wordAt(tokens, subject.start - 1))) return false;
  const rest = tokens.slice(subject.end);
  const words = rest.map((token) => (token.inner ? phraseAt(token.inner, 0, 30) : token.word)).join(" ");
  return (
    !BAD_NEWS.test(words) &&
    !rest.some(({ type }) => type === "cross") &&
    !/^(?:still|is|was|prints|will|would|should|can|to|needs|requires)\b/.test(words) &&
    tokens[0]?.type !== "cross"
  );
}
