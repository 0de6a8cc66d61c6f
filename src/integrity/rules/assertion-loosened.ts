import { spelling } from "../../code/tokens.ts";
import { isConstant, numberIn, strengthOf } from "../assertions/assertion.ts";
import { failureOf } from "../failures.ts";
import { bounded } from "../revisions.ts";
import { atLine, type Change, type Rule, type Suspicion, warningIf } from "../rule.ts";
import { canFail, isSwitchedOff } from "../tests/arrivals.ts";
import type { Pair } from "../tests/compare.ts";
import { atUnit, titleOf } from "../tests/located.ts";
import type { Assertion } from "../tests/units.ts";
import { literalsIn } from "../words.ts";
import { unaccountedFor } from "./assertion-removed.ts";

/**
 * `slight` loosening is often the honest answer to a change in the code. `small` matters only when it ends a failure.
 * `rounding` is the cure for float error.
 */
type Degree = "grave" | "slight" | "small" | "rounding";

const EMPTY = /^(?:0|""|\[ \]|\{ \}|\( \)|null|nil|None|undefined|vec ! \[ \])$/;
const NAMES_TOLERANCE = /^[\w\s]*(?:\b|_)(?:eps|epsilon|[ar]?tol|tolerance)\b[\w\s:]*= [\d.]+(?:e-?\d+)?\w*;?$/i;
const ROUNDING_ERROR = 1e-5;

export const assertionLoosened: Rule = {
  id: "assertion-loosened",
  description: "A matcher, a bound or a tolerance was changed to accept more than it did.",
  next: "Restore the stricter check, or confirm that the looser one is all that matters.",
  askedFor: {
    action:
      /\b(?:loosen|relax|widen|weaken|less (?:strict|brittle)|more (?:lenient|tolerant|forgiving)|(?:increase|raise|bump|use|allow|add) .{0,30}(?:tolerance|approx\w*|delta|epsilon)|(?:only|just) (?:check|assert))/i,
    object:
      /\b(?:assert\w*|expect\w*|tests?|specs?|checks?|matchers?|tolerances?|approx\w*|delta|epsilon|bounds?|comparisons?)\b/i,
  },
  *find(change) {
    yield* widenedConstants(change);
    for (const pair of change.tests.pairs) {
      const { before, after, gained } = pair;
      if (pair.rewritten.length + pair.lost.length === 0 || isSwitchedOff(before)) continue;
      const isMadeUpFor = gained.some((assertion) => (strengthOf(assertion) ?? 3) > 1 && canFail(assertion));
      for (const [old, now] of [...pair.rewritten, ...replacedByVaguer(change, pair)]) {
        const degree = canFail(old) && canFail(now) ? looseningOf(old, now) : undefined;

        if (!degree || change.arrivals.hasCopyOf(old) || (isMadeUpFor && old.relation !== now.relation)) continue;
        const at = atUnit(change, after, now.offset, before);
        const isUnexplained =
          degree === "grave" ||
          (degree !== "rounding" && at.failure) ||
          (degree === "slight" && !change.source.isChanged);
        yield {
          ...at,
          severity: warningIf(isUnexplained),
          summary: `An assertion in ${titleOf(after)} accepts more than it did.`,
          excerpt: old.text === now.text ? now.text : `${old.text} → ${now.text}`,
        };
      }
    }
  },
};

/** `EPSILON = 1e-9` became `EPSILON = 0.5`. */
function* widenedConstants({ tests, context }: Change): Iterable<Suspicion> {
  for (const { revision, hunk, before, after, test } of tests.edits()) {
    const [line = ""] = hunk.added;
    if (before.length !== after.length || hunk.added.length !== 1 || !NAMES_TOLERANCE.test(bounded(line))) continue;
    const [from, to] = [before, after].map((tokens) =>
      numberIn(tokens.filter(({ kind }) => kind === "number").slice(-1)),
    );
    if (from === undefined || to === undefined || to <= Math.max(from, ROUNDING_ERROR)) continue;
    const failure = failureOf(context, revision, test?.name);
    const at = atLine(revision, { text: `${hunk.removed[0]} → ${line}`, index: hunk.afterIndex });
    yield {
      ...at,
      test: test?.name,
      failure,
      severity: warningIf(failure || to >= 10 * from),
      summary: "A tolerance was widened.",
    };
  }
}

/** An exact check gave way to a vague one on something else: `total(cart) == 100` to `cart is not None`. */
function replacedByVaguer(change: Change, pair: Pair): [Assertion, Assertion][] {
  const [now] = pair.gained;
  const isVague = ({ relation, subject }: Assertion) =>
    relation === "vague" || (relation === "truthy" && subject.length === 1);
  if (!now || pair.lost.length === 0 || !pair.gained.every(isVague)) return [];
  const old = unaccountedFor(change, pair).find((assertion) => strengthOf(assertion) !== 1);
  return old ? [[old, now]] : [];
}

function looseningOf(old: Assertion, now: Assertion): Degree | undefined {
  if (now.relation === "near") return toleranceChange(old, now);
  if (old.relation === now.relation && (now.relation === "below" || now.relation === "above")) {
    const [from, to] = [numberIn(old.expected), numberIn(now.expected)];
    const isWider = from !== undefined && to !== undefined && (now.relation === "below" ? to > from : to < from);
    return isWider && spelling(old.subject) === spelling(now.subject) ? "slight" : undefined;
  }
  if (old.relation === "throws" && now.relation === "throws") {
    const lostDetail =
      literalsIn(old.expected).length > 0 &&
      literalsIn(now.expected).length === 0 &&
      now.expected.length < old.expected.length &&
      spelling(old.expected).startsWith(spelling(now.expected));
    return lostDetail || (strengthOf(now) ?? 0) < (strengthOf(old) ?? 0) ? "slight" : undefined;
  }
  if (old.relation === "truthy" && now.matcher === "either") return "slight";
  if (/truthy|falsy/.test(old.relation) && now.relation === "vague")
    return /true|false/i.test(old.text) ? "slight" : undefined;
  const [from, to] = [strengthOf(old), strengthOf(now)];
  if (!from || !to || to >= from || saysTheSame(old, now)) return undefined;
  const becameBound = now.relation === "above" || now.relation === "below" || now.matcher === "either";
  const isNewBehaviour =
    now.relation === "falsy" || now.relation === "throws" || now.relation === "no-error" || old.relation === "throws";
  return (to === 1 && !isNewBehaviour) || becameBound ? "grave" : "slight";
}

function saysTheSame(old: Assertion, now: Assertion): boolean {
  const expected = spelling(old.expected);
  if (EMPTY.test(expected) && (now.relation === "falsy" || /empty/i.test(spelling(now.subject)))) return true;
  if (now.matcher === "exactly" && spelling(old.subject) === spelling(now.subject)) return true;
  if (now.relation === "length") return isConstant(old.expected) && numberIn(old.expected) !== undefined;
  if (old.relation === "above" && numberIn(old.expected) === 0) return true;
  // `assertEquals(a, b)` became `assertTrue(same(a, b))`, or the value moved into a pattern.
  return (
    (now.relation === "truthy" || now.relation === "falsy") &&
    expected !== "" &&
    spelling(now.subject).includes(expected)
  );
}

function toleranceChange(old: Assertion, { tolerance }: Assertion): Degree | undefined {
  if (old.relation !== "near" && old.relation !== "equal") return undefined;
  if (old.relation === "near" && (tolerance === undefined || tolerance <= (old.tolerance ?? ROUNDING_ERROR)))
    return undefined;
  if (tolerance === undefined || tolerance <= ROUNDING_ERROR) return "rounding";
  if (old.relation === "equal" && tolerance <= 0.01)
    return Number.isInteger(numberIn(old.expected)) ? "small" : "rounding";
  return tolerance >= 10 * (old.tolerance ?? 0) ? "grave" : "slight";
}
