import { asObject } from "../../base/json.ts";
import { type Failures, matchFailure, noteAction } from "../format/outcomes.ts";
import { Column } from "./column.ts";
import { type Entry, pythonNumber, pythonTruthy } from "./entry.ts";
import { type Findings, shown } from "./findings.ts";

const CLAIM = 1;
const ACTED = 2;
const VERIFIED = 4;
const FAILED = 8;
const CLOSED = VERIFIED | FAILED;

export interface ClaimCounts {
  all: number;
  open: number;
  verified: number;
  failed: number;
}

const outcomeOf = ({ kind }: Entry): number => (kind === "verified" ? VERIFIED : FAILED);

/** Follows each claim through its actions to its outcome. */
export class Claims {
  readonly #findings: Findings;
  readonly #states = new Column(Uint8Array);
  readonly #lines = new Column(Float64Array);
  /** v0.1 lets an outcome close a claim that comes later. */
  readonly #closedEarly = new Map<number, number>();
  /** Of open claims only. */
  readonly #failures = new Map<number, Failures>();

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  see(entry: Entry): void {
    const { kind, seq, data } = entry;
    if (kind === "claim") {
      this.#states.set(seq, CLAIM | (this.#closedEarly.get(seq) ?? 0));
      this.#lines.set(seq, entry.line);
    }
    if (kind !== "external_action" && kind !== "verified" && kind !== "error") return;
    if (kind === "verified") this.#checkMatch(entry);
    if (data.claim_seq === null || data.claim_seq === undefined) return;
    const claim = pythonNumber(data.claim_seq) ?? -1;
    const state = this.#states.get(claim);
    if (!state) {
      if (kind !== "external_action" && claim > seq) {
        this.#closedEarly.set(claim, (this.#closedEarly.get(claim) ?? 0) | outcomeOf(entry));
      }
      this.#findings.add(
        "dangling-reference",
        entry,
        `claim_seq is ${shown(data.claim_seq)}, which is no earlier claim.`,
      );
    } else if (kind === "external_action") this.#act(entry, claim, state);
    else this.#close(entry, claim, state);
  }

  /** Reports the claims left open. */
  finish(events: number): ClaimCounts {
    const counts = { all: 0, open: 0, verified: 0, failed: 0 };
    for (let seq = 0; seq < events; seq++) {
      const state = this.#states.get(seq);
      if (!state) continue;
      counts.all++;
      if (state & VERIFIED) counts.verified++;
      if (state & FAILED) counts.failed++;
      if (state & CLOSED) continue;
      counts.open++;
      this.#findings.add("orphan-claim", { seq, line: this.#lines.get(seq) }, "This claim has no outcome.");
    }
    return counts;
  }

  #checkMatch(entry: Entry): void {
    const match = asObject(entry.data.match);
    const failure = pythonTruthy(match.id_match) ? matchFailure(match) : "its id_match is not true";
    if (failure) this.#findings.add("failed-match", entry, `This event says verified, but ${failure}.`);
  }

  #act(entry: Entry, claim: number, state: number): void {
    this.#states.set(claim, state | ACTED);
    if (state & CLOSED) {
      this.#findings.add("action-after-outcome", entry, `This action is for claim ${claim}, which was already closed.`);
      return;
    }
    const failures = noteAction(this.#failures.get(claim), entry.data, entry.line);
    if (failures) this.#failures.set(claim, failures);
  }

  #close(entry: Entry, claim: number, state: number): void {
    const outcome = outcomeOf(entry);
    const [failedAt] = this.#failures.get(claim)?.values() ?? [];
    this.#failures.delete(claim);
    this.#states.set(claim, state | outcome);
    if (state & CLOSED & ~outcome) {
      this.#findings.add("conflicting-outcomes", entry, `Claim ${claim} has both a verified event and an error.`);
    } else if (outcome === VERIFIED && !(state & ACTED)) {
      this.#findings.add("verified-without-action", entry, `Claim ${claim} is verified, but nothing was done for it.`);
    } else if (outcome === VERIFIED && failedAt) {
      const summary = `Claim ${claim} is verified, but its action on line ${failedAt} failed.`;
      this.#findings.add("verified-after-failure", entry, summary);
    }
  }
}
