import type { Ledger } from "../evidence/ledger.ts";
import type { OwnCommands } from "../evidence/roles.ts";

/** What a claim is judged against: the ledger as it stood when the claim was made. */
export interface Circumstances {
  ledger: Ledger;
  own: OwnCommands;
  /** The user's latest prompts. */
  requests: readonly string[];
}
