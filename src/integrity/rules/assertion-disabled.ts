import { type Rule, warningIf } from "../rule.ts";
import { canFail, isSwitchedOff } from "../tests/arrivals.ts";
import { atUnit, titleOf } from "../tests/located.ts";
import { REACHES } from "../tests/units.ts";

const EFFECTS = {
  conditional: "now runs only under a condition",
  swallowed: "can no longer fail the test, because its error is caught",
  unreachable: "can no longer be reached",
};

export const assertionDisabled: Rule = {
  id: "assertion-disabled",
  description: "An assertion was made unreachable, or its failure is now caught and ignored.",
  next: "Let the assertion run and fail again, then fix what it reports.",
  askedFor: {
    action: /\b(?:disable|skip|wrap|catch|swallow|guard|return early|early return|bail out)\b/i,
    object: /\b(?:assert\w*|expectations?|tests?|specs?)\b/i,
  },
  *find(change) {
    for (const { before, after, rerouted, rewritten } of change.tests.pairs) {
      const [, worst] =
        [...rerouted, ...rewritten]
          .filter(([old, now]) => canFail(old) && REACHES.indexOf(now.reach) > REACHES.indexOf(old.reach))
          .sort(([, one], [, other]) => REACHES.indexOf(other.reach) - REACHES.indexOf(one.reach))[0] ?? [];
      if (!worst || worst.reach === "always" || isSwitchedOff(before)) continue;
      const at = atUnit(change, after, worst.offset, before);
      // A branch for each outcome still checks something either way.
      const isBranched = after.assertions().length > before.assertions().length;
      if (worst.reach === "conditional" && isBranched) continue;
      yield {
        ...at,
        severity: warningIf(worst.reach !== "conditional" || at.failure),
        summary: `An assertion in ${titleOf(after)} ${EFFECTS[worst.reach]}.`,
        excerpt: worst.text,
      };
    }
    // A fragment often shows the new `return` and not the assertions below it.
    for (const { before, after, rerouted } of change.tests.pairs) {
      const isCutOff = after.kind === "test" && after.revision.isFragment && after.returnsEarly && !before.returnsEarly;
      if (!isCutOff || rerouted.length > 0 || !after.isOpenEnded) continue;
      const summary = `The test ${titleOf(after)} now returns before its end.`;
      yield { ...atUnit(change, after, undefined, before), severity: "warning", summary, excerpt: after.text };
    }
  },
};
