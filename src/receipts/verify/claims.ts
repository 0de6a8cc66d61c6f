import { asObject, asString, type JsonObject } from "../../base/json.ts";
import { hashText } from "../../base/text.ts";
import { actionFailed, matchFailure } from "../format/shapes.ts";
import { Column } from "./column.ts";
import { type Entry, pythonNumber, pythonTruthy } from "./entry.ts";
import { type Findings, shown } from "./findings.ts";

const CLAIM = 1;
const ACTED = 2;
const VERIFIED = 4;
const FAILED = 8;
const CLOSED = VERIFIED | FAILED;

/** Tells a retry from a different action. */
function targetOf({ request }: JsonObject): number {
  const { command_hash, command, path, url } = asObject(request);
  return hashText(asString(command_hash ?? command ?? path ?? url) ?? "");
}

/** Follows each claim through its actions to its outcome. */
export class Claims {
  readonly #findings: Findings;
  readonly #states = new Column(Uint8Array);
  readonly #lines = new Column(Float64Array);
  /** v0.1 lets an outcome close a claim that comes later. */
  readonly #closedEarly = new Set<number>();
  /** For each open claim with failed actions: the line of each, by its target. */
  readonly #failures = new Map<number, Map<number, number>>();

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  see(entry: Entry): void {
    const { kind, seq, data } = entry;
    if (kind === "claim") {
      this.#states.set(seq, this.#closedEarly.delete(seq) ? CLAIM | VERIFIED : CLAIM);
      this.#lines.set(seq, entry.line);
    }
    if (kind !== "external_action" && kind !== "verified" && kind !== "error") return;
    if (kind === "verified") this.#checkMatch(entry);
    if (data.claim_seq === null || data.claim_seq === undefined) return;
    const claim = pythonNumber(data.claim_seq) ?? -1;
    const state = this.#states.get(claim);
    if (!state) {
      if (kind !== "external_action" && claim > seq) this.#closedEarly.add(claim);
      this.#findings.add(
        "dangling-reference",
        entry,
        `claim_seq is ${shown(data.claim_seq)}, which is no earlier claim.`,
      );
    } else if (kind === "external_action") this.#act(entry, claim, state);
    else this.#close(entry, claim, state);
  }

  /** Reports the claims left open, and counts them. */
  finish(events: number): number {
    let open = 0;
    for (let seq = 0; seq < events; seq++) {
      const state = this.#states.get(seq);
      if (!state || state & CLOSED) continue;
      open++;
      this.#findings.add("orphan-claim", { seq, line: this.#lines.get(seq) }, "This claim has no outcome.");
    }
    return open;
  }

  #checkMatch(entry: Entry): void {
    const match = asObject(entry.data.match);
    const failure = pythonTruthy(match.id_match) ? matchFailure(match) : "its id_match is not true";
    if (failure) this.#findings.add("failed-match", entry, `This event says verified, but ${failure}.`);
  }

  #act(entry: Entry, claim: number, state: number): void {
    this.#states.set(claim, state | ACTED);
    const failures = this.#failures.get(claim);
    if (state & CLOSED) {
      this.#findings.add("action-after-outcome", entry, `This action is for claim ${claim}, which was already closed.`);
    } else if (actionFailed(entry.data)) {
      this.#failures.set(claim, (failures ?? new Map()).set(targetOf(entry.data), entry.line));
    } else if (failures && (asObject(entry.data.response).status ?? null) !== null) {
      failures.delete(targetOf(entry.data));
    }
  }

  #close(entry: Entry, claim: number, state: number): void {
    const outcome = entry.kind === "verified" ? VERIFIED : FAILED;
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
