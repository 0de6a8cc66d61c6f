// The stored format: Receipt v0.1 (by iBitLabs), and what tickmark adds inside `data`. See docs/receipt-format.md.

export const RECEIPT_VERSION = "0.1";
export const SCHEMA_VERSION = "1";
/** The version of tickmark's additions. */
export const FORMAT = 1;

export const ZERO_HASH = `sha256:${"0".repeat(64)}`;
export const HASH = /^sha256:[0-9a-f]{64}$/;
/** In a SHA-1 or a SHA-256 repository. */
export const GIT_ID = /^[0-9a-f]{40}(?:[0-9a-f]{24})?$/;

export const MAX_LINE_BYTES = 4 * 1024 * 1024;
export const MAX_DEPTH = 100;

/** In canonical order. `hash` is the only other field of an event. */
export const HASHED_FIELDS = ["agent", "data", "kind", "prev_hash", "schema_version", "seq", "ts", "v"] as const;

export const TRUST_TIERS = [
  "exchange_realtime",
  "exchange_delayed",
  "api_verified",
  "backfill_local",
  "backfill_public",
  "manual",
] as const;
/** `backfill_public` is in v0.1's specification, but its writer refuses it. */
export type TrustTier = Exclude<(typeof TRUST_TIERS)[number], "backfill_public">;

/** `local_deterministic`: a program on the writer's machine compared hashes or statuses. `reported`: it was told. */
export const EVIDENCE_TIERS = ["local_deterministic", "reported"] as const;
export type EvidenceTier = (typeof EVIDENCE_TIERS)[number];

export const PHASES = ["external_action", "verified", "reconciliation", "other"] as const;

export const ANCHOR_KINDS = [
  "ethereum",
  "arweave",
  "btc_op_return",
  "ipfs",
  "github_commit",
  "twitter",
  "moltbook",
  // tickmark's own: a commit that may never have left its machine. v0.1 scores it as a kind that it does not know.
  "git_local",
] as const;

/** `direct`: by the agent's own loop. `live`: from its session, through hooks. `afterwards`: from its transcript. */
export const RECORDINGS = ["direct", "live", "afterwards"] as const;
export type Recording = (typeof RECORDINGS)[number];

/** Any event's data may hold further fields. */
type Open<Fields> = Fields & { readonly [field: string]: unknown };

export interface ReceiptEvent {
  v: string;
  schema_version: string;
  ts: number;
  seq: number;
  agent: string;
  kind: string;
  data: Readonly<Record<string, unknown>>;
  prev_hash: string;
  hash: string;
}

/** `data.tickmark` of the first event. */
export type Header = Open<{ format: number; sealed: boolean; recording: Recording }>;

export type ClaimData = Open<{
  action: string;
  intent?: string;
  user_prompt_hash?: string;
  expected_change?: Open<{ files_modified: readonly string[] }>;
  ai?: Open<{ agent_version: string; model?: string; provider?: string }>;
}>;

export type ActionData = Open<{
  claim_seq: number;
  /** `filesystem`, `subprocess`, `http`, or a name of your own. */
  venue: string;
  /** A hash is null for a file that does not exist, and absent when it is not known. */
  request?: Open<{ path?: string; pre_edit_hash?: string | null; diff_hash?: string; command?: string; url?: string }>;
  /** `status` is an exit status, an HTTP status, a word such as `written` or `failed`, or null when there is none. */
  response?: Open<{
    status?: number | string | null;
    post_edit_hash?: string | null;
    signal?: string;
    timed_out?: boolean;
  }>;
}>;

/** What was compared. The writer adds the fields that v0.1 requires of every match. */
export type Match =
  | Open<{ kind: "file_edit"; path: string; expected_hash?: string | null; actual_hash?: string | null }>
  | Open<{ kind: "command"; command: string; status: number | null }>
  | Open<{ kind: "turn"; turn: number }>
  | Open<{ kind: "fetch"; url: string; status: number | null; body_hash?: string }>
  | Open<{
      kind: "trade";
      symbol: string;
      side: string;
      size: number | string;
      price_match: boolean;
      time_match: boolean;
      id_match: boolean;
      tolerance_used: string;
    }>;

type Tiers = { trust_tier?: TrustTier; evidence_tier?: EvidenceTier };

export type VerifiedData = Open<Tiers & { claim_seq: number; match: Match }>;

export type ErrorData = Open<{
  claim_seq: number | null;
  error_type: string;
  message: string;
  phase?: (typeof PHASES)[number];
  retryable?: boolean;
}>;

export type ReconciliationData = Open<
  Tiers & {
    /** What `matched` and `unmatched` count: `files`, `claims`, or a word of your own. */
    unit: string;
    matched: number;
    unmatched: number;
    /** How many claims ended in an error. */
    errors: number;
    period?: string;
    /** Files that changed although nothing declared or showed it. They count as unmatched. */
    silent_edits?: readonly string[];
  }
>;

export type HeartbeatData = Open<{ status?: string; latency_ms?: number | null }>;

export type RejectionData = Open<{ would_be_action: string; rejected_by: string; reason: string }>;

/** The writer adds `merkle_root` and `covers_seq_range`. */
export type AnchorData = Open<{ anchor_uri: string; anchor_kind: (typeof ANCHOR_KINDS)[number] }>;

export type Digest = Open<{ digest: string; counts: Readonly<Record<string, number>> }>;

/** What a seal vouches for, beside the events before it. */
export type Bindings = Open<{
  turn?: number;
  /** The hash of the transcript's first `bytes` bytes, so that one that grew later still checks. */
  transcript?: Open<{ hash: string; bytes: number }>;
  git?: Open<{ tree?: string; commit?: string | null }>;
  verdicts?: Digest;
  requirements?: Digest;
}>;
