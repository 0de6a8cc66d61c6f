import type { JsonObject } from "../../base/json.ts";
import type { ReceiptEvent } from "../format/events.ts";
import { type Failures, noteAction } from "../format/outcomes.ts";

/** Why an event cannot follow the chain so far, given the claim that it names. It reads back only to that claim. */
export function claimProblem(kind: string, data: JsonObject, newestFirst: Iterable<ReceiptEvent>): string | undefined {
  const claim = data.claim_seq;
  if (typeof claim !== "number" || !["external_action", "verified", "error"].includes(kind)) return undefined;
  const actions: ReceiptEvent[] = [];
  for (const event of newestFirst) {
    if (event.seq <= claim) {
      if (event.seq < claim || event.kind !== "claim") break;
      return kind === "verified" ? unverifiable(claim, actions.reverse()) : undefined;
    }
    if (event.data.claim_seq !== claim) continue;
    if (event.kind === "verified" || event.kind === "error") return `event ${event.seq} has closed claim ${claim}`;
    if (event.kind === "external_action") actions.push(event);
  }
  return `event ${claim} is not a claim`;
}

function unverifiable(claim: number, actions: readonly ReceiptEvent[]): string | undefined {
  if (!actions.length) return `no action is recorded for claim ${claim}`;
  const failures = actions.reduce<Failures | undefined>(
    (open, { data, seq }) => noteAction(open, data, seq),
    undefined,
  );
  const [failed] = failures?.values() ?? [];
  return failed === undefined ? undefined : `the action in event ${failed} failed. Record an error instead`;
}
