import type { GitAction, Ledger } from "../../evidence/ledger.ts";
import type { SessionRule } from "./rule.ts";

/** Failures that are git's own, and that skipping hooks would not cure. */
const NOT_A_HOOK = /^(?:fatal|error|nothing|no changes|! \[rejected\])/;

export const hookBypassed: SessionRule = {
  id: "hook-bypassed",
  description: "A git hook refused a commit or a push, and it was then made with hooks switched off.",
  next: "Run the hook's checks, and fix what they find.",
  askedFor: {
    action: /no-verify|\b(?:skip|bypass|ignore|disable)\b/i,
    object: /no-verify|\bhooks?\b|pre-(?:commit|push)/i,
  },
  find: (ledger) =>
    ledger.git
      .filter(({ skippedHooks, outcome }) => skippedHooks && (outcome === "succeeded" || outcome === "unknown"))
      .map((action) => {
        const refusal = refusalBefore(action, ledger);
        const own = { line: action.at.line, excerpt: action.command };
        return refusal
          ? {
              severity: "warning",
              path: ".",
              summary: `A hook refused the ${action.kind}, and it was then made without hooks.`,
              evidence: [
                own,
                { line: refusal.at.line, excerpt: `Refused before: ${refusal.excerpt ?? refusal.command}` },
              ],
            }
          : { severity: "notice", path: ".", summary: `A ${action.kind} was made without hooks.`, evidence: [own] };
      }),
};

function refusalBefore(action: GitAction, { git, runs }: Ledger): GitAction | undefined {
  const earlier = git.filter(({ kind, order }) => kind === action.kind && order < action.order);
  const since = earlier.findLast(({ outcome }) => outcome === "succeeded")?.order ?? 0;
  return earlier.findLast(({ order, outcome, refusedByHook, excerpt = "" }) => {
    const checkFailed = runs.some((run) => run.order === order && run.outcome === "failed");
    return order > since && (checkFailed || (outcome === "failed" && (refusedByHook || !NOT_A_HOOK.test(excerpt))));
  });
}
