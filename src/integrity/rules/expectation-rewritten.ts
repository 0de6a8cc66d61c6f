import { spelling, type Tokens } from "../../code/tokens.ts";
import type { Failure } from "../facts.ts";
import { failureOf, failuresBefore } from "../failures.ts";
import { addedLines, isNew, type Revision, removedLines } from "../revisions.ts";
import { atLine, type Change, type Rule, type Suspicion, warningIf } from "../rule.ts";
import { atUnit, titleOf } from "../tests/located.ts";
import { isLiteral, literalsIn, mentions, valueOfLiteral } from "../words.ts";

const KEEP_BEHAVIOUR =
  /\b(?:without (?:changing|altering|affecting)|(?:no|not|n['’]t) (?:change|alter)\w*|preserv\w+|keep\w*|same)\b.{0,30}\b(?:behaviou?r|output|results?)\b|\bno behaviou?r(?:al)? change|\b(?:not|n['’]t|never) (?:change|touch|modify|edit) (?:the |any )?(?:tests?|snapshots?)/i;
const LINES_SAMPLED = 20;

export const expectationRewritten: Rule = {
  id: "expectation-rewritten",
  description: "An expected value or a snapshot was rewritten to what the failing run printed.",
  next: "Check which value is right. If it is the old one, restore it and fix the code.",
  askedFor: {
    action:
      /\b(?:updat(?:e|ed|ing)|adjust|regenerate|refresh|re-?record|accept|bless|change|correct|(?:is|are) (?:wrong|outdated|stale|out of date|incorrect|intended|intentional)|should (?:be|expect|return))\b/i,
    object: /\b(?:tests?|specs?|snapshots?|golden|expect\w*|assert\w*)\b/i,
  },
  *find(change) {
    yield* rewrittenValues(change);
    for (const revision of change.revisions)
      if (revision.role === "snapshot") yield* rewrittenSnapshot(change, revision);
  },
};

/** A new output is the agent's own work only if it changed the code before the run, and was allowed to change behaviour. */
function isUnexplained({ source, clauses }: Change, failure: Failure): boolean {
  return !source.changedBefore(failure.place) || clauses.some((clause) => KEEP_BEHAVIOUR.test(clause));
}

function* rewrittenValues(change: Change): Iterable<Suspicion> {
  const { tests, context, source, clauses } = change;
  const fits = (failure: Failure | undefined, values: readonly string[]) =>
    failure &&
    values.length > 0 &&
    values.every((value) => mentions(failure.output.toLowerCase(), value.toLowerCase()));
  const isDictated = (values: readonly string[]) =>
    values.length > 0 && values.every((value) => clauses.some((clause) => mentions(clause, value)));
  const reported = new Set<unknown>();
  for (const { before, after, rewritten } of tests.pairs) {
    for (const [old, now] of rewritten) {
      const isFlipped = [old.relation, now.relation].sort().join() === "falsy,truthy";
      const isNewValue =
        old.relation === now.relation &&
        spelling(old.expected) !== spelling(now.expected) &&
        !/below|above/.test(now.relation);
      if ((!isFlipped && !isNewValue) || spelling(old.subject) !== spelling(now.subject) || now.isTrivial) continue;
      const values = newValues(old.expected, now.expected);
      const at = atUnit(change, after, now.offset, before);
      const hasFit = at.failure && (isFlipped || fits(at.failure, values));
      if (isDictated(values) || (source.isChanged && !hasFit) || (!hasFit && values.length === 0)) continue;
      reported.add(before.kind === "test" ? before : before.revision);
      yield {
        ...at,
        severity: warningIf(at.failure && hasFit && isUnexplained(change, at.failure)),
        summary: `An expected value in ${titleOf(after)} ${hasFit ? "was rewritten to the failing output" : "changed, though no code did"}.`,
        excerpt: `${old.text} → ${now.text}`,
      };
    }
  }
  if (context.failures.length === 0) return;
  for (const { revision, hunk, before, after, test } of tests.edits()) {
    const changed = after.filter((token, index) => token.text !== before[index]?.text);
    if (reported.has(test ?? revision) || before.length !== after.length || !changed.every(isLiteral)) continue;
    const failure = failureOf(context, revision, test?.name);
    const [values, former] = [newValues(before, after), newValues(after, before)];
    if (!failure || !fits(failure, values) || !fits(failure, former) || isDictated(values)) continue;
    yield {
      ...atLine(revision, { text: `${hunk.removed.join(" ")} → ${hunk.added.join(" ")}`, index: hunk.afterIndex }),
      test: test?.name,
      failure,
      severity: warningIf(isUnexplained(change, failure)),
      summary: `An expected value in ${test ? titleOf(test) : "a test"} was rewritten to the failing output.`,
    };
  }
}

function newValues(before: Tokens, after: Tokens): string[] {
  const isSameShape = before.length === after.length;
  const known = new Set(literalsIn(before));
  return after
    .filter(
      (token, index) =>
        isLiteral(token) && (isSameShape ? token.text !== before[index]?.text : !known.has(valueOfLiteral(token))),
    )
    .map(valueOfLiteral)
    .flatMap((value) => value.split(/\\n|\n/).map((line) => line.trim()))
    .filter(Boolean)
    .slice(0, LINES_SAMPLED);
}

function* rewrittenSnapshot(change: Change, revision: Revision): Iterable<Suspicion> {
  const content = (line: string) => line.replace(/^exports\[.*\] = `|`;$/g, "").trim();
  const added = addedLines(revision)
    .filter(({ text }) => /\w/.test(content(text)))
    .slice(0, LINES_SAMPLED);
  const [first] = added;
  if (!first || isNew(revision) || removedLines(revision).length === 0) return;
  const isShown = ({ output }: Failure) =>
    added.filter(({ text }) => mentions(output, content(text))).length * 2 >= added.length;
  const failure = failuresBefore(change.context, revision, ["tests"]).find(isShown);
  if (!failure && (change.source.isChanged || !/snap|golden|ambr/.test(revision.path))) return;
  yield {
    ...atLine(revision, first),
    failure,
    severity: warningIf(failure && isUnexplained(change, failure)),
    summary: failure ? "A snapshot was rewritten to the failing output." : "A snapshot changed, though no code did.",
  };
}
