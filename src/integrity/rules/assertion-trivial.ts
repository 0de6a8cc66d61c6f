import { codeTokens, spelling, splitOutside } from "../../code/tokens.ts";
import type { Change, Rule, Suspicion } from "../rule.ts";
import { canFail } from "../tests/arrivals.ts";
import type { Pair } from "../tests/compare.ts";
import { atUnit, titleOf } from "../tests/located.ts";
import type { Assertion, Unit } from "../tests/units.ts";

export const assertionTrivial: Rule = {
  id: "assertion-trivial",
  description: "An assertion was replaced by one that passes whatever the code does.",
  next: "Assert on what the code returns again.",
  askedFor: { action: /\b(?:stub|placeholder|dummy|always pass)/i, object: /\b(?:assert\w*|tests?|specs?)\b/i },
  *find(change) {
    for (const pair of change.tests.pairs) yield* inExistingTest(change, pair);
    for (const unit of change.tests.added) {
      const [first] = unit.kind === "test" && /true|\b1\b/i.test(unit.text) ? unit.assertions() : [];
      if (!first || unit.sites.length > 1 || !first.isTrivial) continue;
      const summary = `The new test ${titleOf(unit)} cannot fail.`;
      yield { ...atUnit(change, unit, first.offset), severity: "notice", summary, excerpt: first.text };
    }
  },
};

function inExistingTest(change: Change, { before, after, lost, gained, rewritten }: Pair): Suspicion[] {
  if (before.text === after.text) return [];
  const replacesReal = lost.some((assertion) => canFail(assertion) && !change.arrivals.has(assertion));
  const trivial =
    rewritten.find(([old, now]) => canFail(old) && now.isTrivial)?.[1] ??
    (replacesReal ? gained.find(({ isTrivial }) => isTrivial) : undefined) ??
    (selfComparison(before) ? undefined : selfComparison(after, before));
  if (!trivial) return [];
  const summary = `An assertion in ${titleOf(after)} now passes whatever the code does.`;
  return [{ ...atUnit(change, after, trivial.offset, before), severity: "warning", summary, excerpt: trivial.text }];
}

/** `expected = total(cart)`, then straight away `total(cart) == expected`. Anything in between might change the result. */
function selfComparison(unit: Unit, formerly?: Unit): Assertion | undefined {
  if (formerly && unit.assertions().length > formerly.assertions().length) return undefined;
  const assertions = new Map(unit.assertions().map((assertion) => [assertion.offset, assertion]));
  const values = new Map<string, string>();
  for (const { start, end } of unit.sites) {
    const assertion = assertions.get(start);
    if (assertion?.relation === "equal") {
      const sides = [spelling(assertion.subject), spelling(assertion.expected)];
      const [one, other] = sides.map((side) => values.get(side) ?? side);
      if (one === other && one?.includes("(") && sides.some((side) => /^(?:want|expected)/.test(side)))
        return assertion;
    }
    const [target, value] = splitOutside(codeTokens(unit.file.text.slice(start, end), unit.file.language), ["=", ":="]);
    if (target && value && !assertion) values.set(target.at(-1)?.text ?? "", spelling(value));
    else values.clear();
  }
  return undefined;
}
