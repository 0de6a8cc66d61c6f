// How far a live receipt has got. The chain itself is the only memory, so a hook that was killed leaves nothing stale.
import { asNumber, asString } from "../../base/json.ts";
import type { ReceiptEvent } from "../format/events.ts";
import type { Batch } from "../write/batch.ts";

export interface Progress {
  lastSeal?: ReceiptEvent;
  /** The turn that it sealed, or 0. */
  turn: number;
  /** Of the deeds recorded in that turn and since. */
  refs: Set<string>;
  /** Claims without an outcome, oldest first. */
  open: ReceiptEvent[];
  /** Something follows the last seal. */
  unsealed: boolean;
}

/** The claim that the prompt hook writes. */
export const isDeclaredTurn = ({ data }: ReceiptEvent) => data.action === "turn" && data.declared === "before";

export function progressOf(batch: Batch): Progress {
  const progress: Progress = { turn: 0, refs: new Set(), open: [], unsealed: false };
  const closed = new Set<unknown>();
  for (const event of batch.newestFirst()) {
    const { kind, seq, data } = event;
    if (kind === "seal") {
      progress.lastSeal ??= event;
      progress.turn = asNumber(progress.lastSeal.data.turn) ?? 0;
      if (data.turn !== progress.turn) break;
    }
    if (!progress.lastSeal && kind !== "anchor") progress.unsealed = true;
    if (kind === "verified" || kind === "error") closed.add(data.claim_seq);
    if (kind === "claim" && !closed.has(seq)) progress.open.unshift(event);
    const ref = asString(data.ref);
    if (ref) progress.refs.add(ref);
  }
  return progress;
}
