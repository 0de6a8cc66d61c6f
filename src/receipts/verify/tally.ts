// v0.1's status and trust score, as its Python reference computes them.
import { asObject, asString } from "../../base/json.ts";
import type { ClaimCounts } from "./claims.ts";
import { Column } from "./column.ts";
import { type Entry, HOUR, MAX_GAP, pythonTruthy } from "./entry.ts";
import type { ReceiptStatus, Trust } from "./result.ts";

const DAY = 24 * HOUR;
const WEEK = 7 * DAY;
const BUCKET = 300_000;
const MAX_TIERS = 1000;
const STRONG_TIERS = ["api_verified", "exchange_realtime", "exchange_delayed"];
const ANCHOR_SCORES = new Map<unknown, number>([
  ["ethereum", 100],
  ["arweave", 100],
  ["btc_op_return", 100],
  ["ipfs", 95],
  ["github_commit", 90],
  ["twitter", 90],
  ["moltbook", 90],
]);

/** Python's `round`: by the exact value of the double, with ties to even. */
export function roundLikePython(value: number, digits: 0 | 1): number {
  const scale = 10 ** digits;
  // The only ties that a double holds exactly are odd halves, and at one digit odd quarters.
  const isTie = (value * 2 ** (digits + 1)) % 2 === 1;
  return isTie ? (2 * Math.round((value * scale) / 2)) / scale : Number(value.toFixed(digits));
}

export class Tally {
  rejections = 0;
  anchors = 0;
  #verified = 0;
  #hasError = false;
  #mismatches = 0;
  #suspect = false;
  #lacksTolerance = false;
  #reconciledAt: number | undefined;
  #anchor: { ts: number; kind: unknown } | undefined;
  readonly #tiers = new Map<string, number>();
  /** The buckets are counted back from the last event's time, so every time is kept until that is known. */
  readonly #times = new Column(Float64Array);
  #events = 0;
  #lastTs = 0;

  see({ kind, data, ts = 0 }: Entry): void {
    this.#times.set(this.#events++, ts);
    this.#lastTs = ts;
    if (kind === "error") this.#hasError = true;
    else if (kind === "signal_rejected") this.rejections++;
    else if (kind === "anchor") {
      this.anchors++;
      this.#anchor = { ts, kind: data.anchor_kind };
    } else if (kind === "reconciliation") {
      this.#reconciledAt = ts;
      this.#countTier(data.trust_tier);
    } else if (kind === "verified") {
      const match = asObject(data.match);
      this.#verified++;
      this.#countTier(data.trust_tier);
      this.#lacksTolerance ||= match.tolerance_used === undefined;
      if (pythonTruthy(match.id_match)) return;
      this.#mismatches++;
      this.#suspect ||= (data.claim_seq ?? null) !== null;
    }
  }

  status(claims: ClaimCounts): ReceiptStatus {
    if (this.#suspect) return "SUSPECT_VERIFICATION";
    if (claims.open) return "UNVERIFIED_CLAIM";
    const stale = this.#reconciledAt === undefined || this.#lastTs - this.#reconciledAt > MAX_GAP;
    return claims.all && stale ? "STALE_RECONCILIATION" : "VERIFIED";
  }

  trust({ all: claims, open }: ClaimCounts): Trust {
    const covered = claims ? (claims - open) / claims : 0;
    const mismatched = this.#verified ? this.#mismatches / this.#verified : 0;
    const reconciled = this.#reconciledAt !== undefined;
    const anchorAge = this.#anchor ? this.#lastTs - this.#anchor.ts : Number.POSITIVE_INFINITY;
    const dimensions = {
      Coverage: claims ? roundLikePython(100 * covered, 1) : 100,
      Accuracy: roundLikePython(Math.max(0, 100 * (1 - 3 * mismatched)), 1),
      Consistency: roundLikePython(100 * (this.#busyBuckets() / (WEEK / BUCKET)), 1),
      Transparency: 100 - (this.#hasError ? 0 : 20) - (reconciled ? 0 : 30) - (this.#lacksTolerance ? 20 : 0),
      Integrity: this.#integrity(anchorAge),
    };
    const raw = roundLikePython(Object.values(dimensions).reduce((sum, score) => sum + score) / 5, 0);
    const [tier] = [...this.#tiers].reduce((most, next) => (next[1] > most[1] ? next : most), ["manual", 0]);
    const details = { raw_score_pre_clamp: raw, trust_tier_majority: tier, dimensions };
    if (covered >= 0.9 && mismatched <= 0.05 && reconciled && anchorAge <= DAY && STRONG_TIERS.includes(tier)) {
      return { verdict: "Verified", score: Math.max(raw, 75), ...details };
    }
    if (covered < 0.5 || mismatched > 0.2 || !this.#anchor || dimensions.Consistency < 30 || tier === "manual") {
      return { verdict: "Unverified", score: Math.min(raw, 39), ...details };
    }
    return { verdict: "Mixed", score: Math.min(Math.max(raw, 40), 74), ...details };
  }

  #countTier(value: unknown): void {
    const tier = asString(value)?.slice(0, 100);
    if (!tier) return;
    const count = this.#tiers.get(tier) ?? 0;
    if (count || this.#tiers.size < MAX_TIERS) this.#tiers.set(tier, count + 1);
  }

  #busyBuckets(): number {
    const busy = new Set<number>();
    for (let index = 0; index < this.#events; index++) {
      const offset = this.#times.get(index) - (this.#lastTs - WEEK);
      if (offset >= 0 && offset < WEEK) busy.add(Math.floor(offset / BUCKET));
    }
    return busy.size;
  }

  #integrity(anchorAge: number): number {
    if (!this.#anchor) return 50;
    const score = (ANCHOR_SCORES.get(this.#anchor.kind) ?? 80) - (anchorAge > DAY ? 30 : 0);
    return anchorAge > WEEK ? Math.min(score, 30) : score;
  }
}
