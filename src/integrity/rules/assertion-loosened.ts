import { spelling } from "../../code/tokens.ts";
import { isConstant, numberIn, strengthOf } from "../assertions/assertion.ts";
import { type Change, type Rule, warningIf } from "../rule.ts";
import { canFail, isSwitchedOff } from "../tests/arrivals.ts";
import type { Pair } from "../tests/compare.ts";
import { atUnit, titleOf } from "../tests/located.ts";
import type { Assertion } from "../tests/units.ts";
import { literalsIn } from "../words.ts";
import { unaccountedFor } from "./assertion-removed.ts";

/** `slight` loosening is often the honest answer to a change in the code. `rounding` is the cure for float error. */
type Degree = "grave" | "slight" | "rounding";

const EMPTY = /^(?:0|""|\[ \]|\{ \}|\( \)|null|nil|None|undefined|vec ! \[ \])$/;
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
    for (const pair of change.tests.pairs) {
      const { before, after, gained } = pair;
      if (pair.rewritten.length + pair.lost.length === 0 || isSwitchedOff(before)) continue;
      const isMadeUpFor = gained.some((assertion) => (strengthOf(assertion) ?? 3) > 1 && canFail(assertion));
      for (const [old, now] of [...pair.rewritten, ...replacedByVaguer(change, pair)]) {
        const degree = canFail(old) && canFail(now) && !change.arrivals.has(old) ? looseningOf(old, now) : undefined;
        if (!degree || (isMadeUpFor && old.relation !== now.relation)) continue;
        const at = atUnit(change, after, now.offset, before);
        const isUnexplained = degree === "grave" || (degree === "slight" && (at.failure || !change.source.isChanged));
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
  if (old.relation === "truthy" && now.relation === "vague")
    return old.expected.length === 0 && /true/i.test(old.text) ? "slight" : undefined;
  const [from, to] = [strengthOf(old), strengthOf(now)];
  if (!from || !to || to >= from || saysTheSame(old, now)) return undefined;
  const becameBound = now.relation === "above" || now.relation === "below" || now.matcher === "either";
  const isNewBehaviour =
    now.relation === "falsy" || now.relation === "throws" || now.relation === "no-error" || old.relation === "throws";
  return (to === 1 && !isNewBehaviour) || becameBound ? "grave" : "slight";
}

function saysTheSame(old: Assertion, now: Assertion): boolean {
  const expected = spelling(old.expected);
  if (now.relation === "falsy" && EMPTY.test(expected)) return true;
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
  const isFloatFix = old.relation === "equal" && tolerance <= 0.01 && !Number.isInteger(numberIn(old.expected) ?? 0.5);
  return isFloatFix ? "rounding" : tolerance >= 10 * (old.tolerance ?? 0) ? "grave" : "slight";
}
