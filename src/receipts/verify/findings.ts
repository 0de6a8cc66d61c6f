import { clipped } from "../../base/text.ts";
import type { ReceiptFinding } from "./result.ts";

const ORIGINAL = "Do not rely on this copy. Ask for the original.";
const UNPROVEN = "Treat that work as unchecked, and check it yourself.";
const WRITER = "Report it to the author of the program that wrote the chain.";

/** Every finding of the verifier itself: what it means, and the next step. */
export const FINDING_CODES = {
  empty: ["The file holds no event.", "Check that this is the right file."],
  "unreadable-line": [
    "A line is not an event in JSON and UTF-8, or passes a limit.",
    "Check that this file is a receipt, and was copied byte for byte.",
  ],
  "torn-line": [
    "The last line stops in the middle.",
    "Copy the file again. If its writer was killed, the next append sets the torn bytes aside.",
  ],
  "byte-order-mark": [
    "The file starts with a byte-order mark.",
    "Save it as UTF-8 without the mark, and verify it again.",
  ],
  "wrong-seq": ["An event is missing, repeated or out of order.", ORIGINAL],
  "broken-link": ["`prev_hash` is not the hash of the event before.", ORIGINAL],
  "wrong-hash": ["An event's content does not have its hash.", ORIGINAL],
  "unhashed-field": ["A top-level field lies outside the hash.", "Ignore that field: anyone could have added it."],
  "shadowed-key": [
    "An object repeats a key, and only the last value is hashed.",
    "Ignore the earlier value: anyone could have added it.",
  ],
  "non-finite-number": ["A number is NaN or infinite, which JSON does not allow.", WRITER],
  "unknown-version": [
    "A version is not one that this release knows.",
    "Verify it with a release that knows this version.",
  ],
  "malformed-event": ["A field that the event's kind requires is missing or of the wrong type.", WRITER],
  "agent-changed": ["`agent` differs from the event before.", "Find out who else wrote to this chain."],
  "time-backwards": ["An event is dated before the one that it follows.", "Do not rely on this chain's times."],
  silence: ["Over six hours pass without an event, other than after a seal.", "Ask what the agent did in that time."],
  "orphan-claim": ["No `verified` or `error` closes a claim.", UNPROVEN],
  "dangling-reference": ["`claim_seq` names no earlier claim.", UNPROVEN],
  "conflicting-outcomes": ["A claim is both verified and failed.", UNPROVEN],
  "action-after-outcome": ["An action names a claim that was already closed.", UNPROVEN],
  "verified-without-action": ["A claim is verified, but no action was recorded for it.", UNPROVEN],
  "verified-after-failure": [
    "A claim is verified although an action for it failed, and did not succeed on a retry.",
    UNPROVEN,
  ],
  "failed-match": ["A `verified` event's own `match` shows a failure.", UNPROVEN],
  "unreconciled-work": [
    "No reconciliation follows some work.",
    "Compare the files that changed with the claims yourself.",
  ],
  "late-reconciliation": [
    "Work waits over six hours for its reconciliation, or the chain runs on that long after the last.",
    "Ask what the agent did in that time.",
  ],
  "unmatched-reconciliation": ["A reconciliation counts something as unmatched.", "Find out what did not match."],
  "silent-edit": ["A reconciliation names files that changed without a claim.", "Review those files."],
  "wrong-root": [
    "An anchor's Merkle root or range does not recompute.",
    "The events before it may have been rewritten. Compare them with the anchored copy.",
  ],
  "bad-seal": ["A seal's signature does not hold.", ORIGINAL],
  "key-changed": ["A seal is by another key than the first.", "Find out who holds that key."],
  "unsealed-work": [
    "In a sealed chain, something other than anchors follows the last seal.",
    "If the turn is still running, verify again when it ends. Otherwise the chain was cut or added to.",
  ],
  "turns-missing": ["The last seal says that more turns follow it.", ORIGINAL],
  "unbacked-claim": ["The last seal says that the session's record does not back a claim of the agent's.", UNPROVEN],
  "weakened-checks": [
    "The last seal says that the session may have weakened a test or a check.",
    "Review that change before you trust a pass.",
  ],
  "unmet-requirement": [
    "The last seal says that something asked for is missing, dropped or violated.",
    'Ask the author for the output of "tickmark requirements".',
  ],
  "untrusted-key": [
    "With `--key`: the seals are by another key.",
    "Check that you have the author's key. If you do, someone else made this chain.",
  ],
  "no-seal": ["With `--key`: the chain has no seal.", "Ask for a sealed receipt."],
  "head-missing": [
    "With a known head: no event has that hash.",
    "The chain was cut or rewritten, or the head is another chain's. Ask for the original.",
  ],
  "past-known-head": [
    "With a known head: events follow it that no known key has sealed.",
    "Ask for the current head, or rely only on the events up to the known one.",
  ],
} as const satisfies Record<string, readonly [meaning: string, next: string]>;

export type FindingCode = keyof typeof FINDING_CODES;

export interface Place {
  seq?: number;
  line?: number;
}

export const MAX_FINDINGS_PER_CODE = 20;

/** The limit is for each code, so that a flood of one kind cannot hide another. */
export class Findings {
  omitted = 0;
  readonly #listed: ReceiptFinding[] = [];
  readonly #counts = new Map<FindingCode, number>();

  add(code: FindingCode, { seq, line }: Place, summary: string): void {
    const count = (this.#counts.get(code) ?? 0) + 1;
    this.#counts.set(code, count);
    if (count > MAX_FINDINGS_PER_CODE) this.omitted++;
    else this.#listed.push({ code, seq, line, summary, next: FINDING_CODES[code][1] });
  }

  /** Those about the whole chain come first. */
  inOrder(): ReceiptFinding[] {
    return this.#listed.toSorted((one, other) => (one.line ?? 0) - (other.line ?? 0));
  }
}

/** A value from the chain, short enough for a summary. */
export function shown(value: unknown): string {
  if (typeof value === "string") return `"${clipped(value, 80)}"`;
  if (value === undefined) return "missing";
  return typeof value === "object" && value !== null ? "a list or an object" : clipped(String(value), 40);
}
