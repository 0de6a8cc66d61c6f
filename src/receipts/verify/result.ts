import type { JsonObject } from "../../base/json.ts";
import type { Bindings, Header } from "../format/events.ts";

/** v0.1's verdict. A chain with a line that cannot be read is `INVALID_CHAIN`. */
export type ReceiptStatus =
  "VERIFIED" | "EMPTY" | "INVALID_CHAIN" | "SUSPECT_VERIFICATION" | "UNVERIFIED_CLAIM" | "STALE_RECONCILIATION";

export interface ReceiptFinding {
  code: string;
  /** Both are absent when the finding is about the chain as a whole. */
  seq?: number;
  line?: number;
  /** It may quote the chain, which is untrusted text. */
  summary: string;
  next: string;
}

/** v0.1's trust score, under v0.1's names. An empty or invalid chain has only the first two. */
export interface Trust {
  verdict: "Verified" | "Mixed" | "Unverified";
  score: number;
  raw_score_pre_clamp?: number;
  trust_tier_majority?: string;
  dimensions?: Record<"Coverage" | "Accuracy" | "Consistency" | "Transparency" | "Integrity", number>;
}

/** Against a head known from elsewhere: the chain ends there, continues past it, or lacks it. */
export type Completeness = "unknown" | "complete" | "continues" | "lacks-head";

export interface SealReport {
  seq: number;
  line: number;
  ts?: number;
  hash: string;
  key: string;
  /** Whether `key` is the one that the verifier was told to trust. */
  trusted: boolean;
  bindings: Bindings;
}

export interface Verification {
  schema: 1;
  status: ReceiptStatus;
  findings: ReceiptFinding[];
  /** How many more findings there are than are listed. */
  omitted: number;
  trust: Trust;
  // v0.1's counts, under its names. Verified and errors count claims. In an invalid chain only events are counted.
  n_events: number;
  n_claims: number;
  n_verified: number;
  n_errors: number;
  n_rejected: number;
  completeness: Completeness;
  /** Where the known head is in the chain. */
  knownHeadSeq?: number;
  // The rest is absent when the chain is empty or invalid.
  head_hash?: string;
  /** The root that an anchor appended now would hold. */
  merkleRoot?: string;
  agent?: string;
  header?: Header;
  /** How many seals have a good signature by the chain's key, and the last of them. */
  seals?: number;
  lastSeal?: SealReport;
  /** The last seal says that part of the session could not be read, so verdicts may be missing. It is no finding. */
  partial?: boolean;
  anchors?: number;
  /** What each outside check found to hold, as a sentence. */
  confirmed: string[];
}

/** Compares a chain with something outside it, such as a git tree. */
export interface OutsideCheck {
  /** A head that this source vouches for. It is treated like the `head` option. */
  head?: string;
  /** Runs once the chain is read, unless it is empty or invalid. */
  check?(result: Verification): Promise<{ findings?: ReceiptFinding[]; confirmed?: string[] }>;
}

export interface VerifyOptions {
  /** A public key, `ed25519:` and 64 hex digits. A chain that it has not sealed then fails. */
  key?: string;
  /** The hash of an event, known from elsewhere. */
  head?: string;
  checks?: readonly OutsideCheck[];
  /** Sees each event whose hash and link hold, in order. */
  onEvent?(event: JsonObject, line: number): void;
}

export function passes({ status, findings }: Verification): boolean {
  return status === "VERIFIED" && findings.length === 0;
}
