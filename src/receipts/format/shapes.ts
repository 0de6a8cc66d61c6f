// What each kind of event must hold. The writer refuses what breaks these rules, and the verifier reports it.
import { asObject, isObject, type JsonObject } from "../../base/json.ts";
import { ANCHOR_KINDS, EVIDENCE_TIERS, GIT_ID, HASH, type Header, PHASES, RECORDINGS, TRUST_TIERS } from "./events.ts";

interface Rule {
  /** Completes "… must be". */
  wanted: string;
  accepts(value: unknown): boolean;
  /** The rules for an object's own fields. */
  inside?(value: JsonObject): Fields;
}
type Fields = readonly (Rule & { field: string })[];

const rule = (wanted: string, accepts: Rule["accepts"]): Rule => ({ wanted, accepts });
const fields = (rules: Record<string, Rule>): Fields =>
  Object.entries(rules).map(([field, { wanted, accepts, inside }]) => ({ field, wanted, accepts, inside }));
const oneOf = (words: readonly unknown[]) => rule(`one of ${words.join(", ")}`, (value) => words.includes(value));
const optional = (base: Rule): Rule => ({ ...base, accepts: (value) => value === undefined || base.accepts(value) });
const orNull = (base: Rule) => rule(`${base.wanted}, or null`, (value) => value === null || base.accepts(value));

function object(rules: Record<string, Rule>): Rule {
  const inside = fields(rules);
  return { wanted: "an object", accepts: isObject, inside: () => inside };
}

const present = rule("present", (value) => value !== undefined);
const text = rule("text", (value) => typeof value === "string");
const name = rule("text that is not empty", (value) => typeof value === "string" && value !== "");
const flag = rule("true or false", (value) => typeof value === "boolean");
const integer = rule("a whole number", Number.isSafeInteger);
const count = rule("a whole number, 0 or more", (value) => Number.isSafeInteger(value) && Number(value) >= 0);
const hash = rule("sha256: and 64 hex digits", (value) => typeof value === "string" && HASH.test(value));
const fileHash = optional(orNull(hash));
const paths = rule("a list of paths", (value) => Array.isArray(value) && value.every(name.accepts));
const gitId = rule("a git object id", (value) => typeof value === "string" && GIT_ID.test(value));
const digest = optional(object({ digest: hash, counts: object({}) }));

const V01: Record<string, Record<string, Rule>> = {
  claim: { action: name, ai: optional(object({ agent_version: name })) },
  external_action: { claim_seq: count, venue: name },
  verified: {
    claim_seq: count,
    trust_tier: oneOf(TRUST_TIERS),
    match: object({
      symbol: present,
      side: present,
      size: present,
      price_match: present,
      time_match: present,
      id_match: flag,
      tolerance_used: present,
    }),
  },
  error: { claim_seq: orNull(count), phase: oneOf(PHASES), error_type: name, message: text, retryable: flag },
  reconciliation: { period: present, trust_tier: oneOf(TRUST_TIERS), matched: count, unmatched: count, errors: count },
  anchor: { merkle_root: text, anchor_uri: name, anchor_kind: oneOf(ANCHOR_KINDS), covers_seq_range: present },
  heartbeat: { status: name },
  signal_rejected: { would_be_action: name, rejected_by: name, reason: text },
};

const MATCHES = table({
  file_edit: { path: name, expected_hash: fileHash, actual_hash: fileHash },
  command: { command: name, status: orNull(integer) },
  fetch: { url: name, status: orNull(count), body_hash: optional(hash) },
  turn: { turn: count },
  trade: { symbol: name, side: name, price_match: flag, time_match: flag },
});
const UNKNOWN_MATCH = fields({ kind: oneOf([...MATCHES.keys()]) });

const ADDED: Record<string, Record<string, Rule>> = {
  claim: {
    intent: optional(text),
    user_prompt_hash: optional(hash),
    expected_change: optional(object({ files_modified: paths })),
  },
  external_action: {
    request: optional(object({ pre_edit_hash: fileHash, diff_hash: optional(hash) })),
    response: optional(object({ post_edit_hash: fileHash, timed_out: optional(flag) })),
  },
  verified: {
    evidence_tier: oneOf(EVIDENCE_TIERS),
    match: { ...object({}), inside: ({ kind }) => MATCHES.get(kind) ?? UNKNOWN_MATCH },
  },
  reconciliation: { evidence_tier: oneOf(EVIDENCE_TIERS), unit: name, silent_edits: optional(paths) },
  seal: {
    turn: optional(count),
    transcript: optional(object({ hash, bytes: count })),
    git: optional(object({ tree: optional(gitId), commit: optional(orNull(gitId)) })),
    verdicts: digest,
    requirements: digest,
  },
};

function table(kinds: Record<string, Record<string, Rule>>): ReadonlyMap<unknown, Fields> {
  return new Map(Object.entries(kinds).map(([kind, rules]) => [kind, fields(rules)]));
}

const V01_FIELDS = table(V01);
const ADDED_FIELDS = table(ADDED);

function problemIn(data: JsonObject, rules: Fields | undefined): string | undefined {
  for (const { field, accepts, wanted, inside } of rules ?? []) {
    const value = data[field];
    if (!accepts(value)) return `${field} must be ${wanted}`;
    const deeper = inside && isObject(value) && problemIn(value, inside(value));
    if (deeper) return `${field}.${deeper}`;
  }
  return undefined;
}

/** The first rule that the data breaks. `native` adds the rules of tickmark's format to those of v0.1. */
export function shapeProblem(kind: unknown, data: JsonObject, native: boolean): string | undefined {
  return problemIn(data, V01_FIELDS.get(kind)) ?? (native ? problemIn(data, ADDED_FIELDS.get(kind)) : undefined);
}

/** From the first event's data. A chain by another writer has none. */
export function headerOf(data: JsonObject): Header | undefined {
  const { format, sealed, recording, ...rest } = asObject(data.tickmark);
  if (typeof format !== "number") return undefined;
  return {
    ...rest,
    format,
    sealed: sealed === true,
    recording: RECORDINGS.find((one) => one === recording) ?? "direct",
  };
}
