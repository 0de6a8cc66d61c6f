import type { Ledger } from "../../evidence/ledger.ts";
import type { IntegrityFinding } from "../finding.ts";
import type { Wording } from "../requests.ts";

/** A rule that reads what ran, where the others read how files changed. */
export interface SessionRule {
  id: string;
  description: string;
  next: string;
  askedFor: Wording;
  find(
    ledger: Ledger,
    requests: readonly string[],
  ): Pick<IntegrityFinding, "severity" | "path" | "summary" | "evidence">[];
}
