import type { RequirementReport, RequirementsChecked } from "../report.ts";
import type { CodeAtHand } from "./code-at-hand.ts";

export function statusOf(
  rows: readonly RequirementReport[],
  { tree, commit, changedSince }: CodeAtHand,
): RequirementsChecked {
  const verdicts = { landed: 0, unverified: 0, withdrawn: 0, partial: 0, absent: 0, dropped: 0, violated: 0 };
  for (const { verdict } of rows) verdicts[verdict]++;
  return { against: tree.description, commit, changedSince, verdicts };
}
