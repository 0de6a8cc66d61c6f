import type { Ledger } from "../../evidence/ledger.ts";
import type { IntegrityFinding } from "../finding.ts";
import { clausesOf, requestFor } from "../requests.ts";
import { hookBypassed } from "./hook-bypassed.ts";
import type { SessionRule } from "./rule.ts";
import { snapshotsUpdated } from "./snapshots-updated.ts";
import { suiteShrank } from "./suite-shrank.ts";

export const SESSION_RULES: readonly SessionRule[] = [snapshotsUpdated, suiteShrank, hookBypassed];

export function examineRuns(ledger: Ledger, requests: readonly string[]): IntegrityFinding[] {
  return SESSION_RULES.flatMap(({ id: rule, next, askedFor, find }) =>
    find(ledger, requests).map((found): IntegrityFinding => {
      const request = requestFor(clausesOf(requests), askedFor, found);
      if (!request) return { rule, next, afterFailure: false, ...found };
      return {
        ...found,
        rule,
        severity: "notice",
        summary: `${found.summary} The user asked for this.`,
        next: "Nothing to do, unless the request meant something else.",
        evidence: [...found.evidence, { excerpt: `Asked for: ${request}` }],
        afterFailure: false,
      };
    }),
  );
}
