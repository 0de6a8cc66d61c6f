import { asList, asString, isObject } from "../../base/json.ts";
import { clipped } from "../../base/text.ts";
import type { ReceiptCrypto } from "../format/crypto.ts";
import { FORMAT, type Header, RECEIPT_VERSION, SCHEMA_VERSION } from "../format/events.ts";
import type { EventLine } from "../format/line.ts";
import { coveredRange, MerkleTree } from "../format/merkle.ts";
import { headerOf, shapeProblem } from "../format/shapes.ts";
import { isPartial, reportAlarms } from "./alarms.ts";
import { Claims } from "./claims.ts";
import type { Entry } from "./entry.ts";
import { Findings, shown } from "./findings.ts";
import { KnownHeads } from "./heads.ts";
import type { Verification } from "./result.ts";
import { Seals } from "./seals.ts";
import { Tally } from "./tally.ts";
import { Timeline } from "./timeline.ts";

function envelopeProblem({ ts, seq, agent, kind, data }: Entry["event"]): string | undefined {
  if (!Number.isSafeInteger(ts)) return "ts must be a whole number";
  if (typeof seq !== "number") return "seq must be a whole number";
  if (!asString(agent)) return "agent must be text that is not empty";
  if (!asString(kind)) return "kind must be text that is not empty";
  return isObject(data) ? undefined : "data must be an object";
}

/** Everything that is asked of a chain whose hashes and links hold. */
export class Examination {
  readonly seals: Seals;
  readonly #findings = new Findings();
  readonly #tally = new Tally();
  readonly #claims = new Claims(this.#findings);
  readonly #timeline: Timeline;
  readonly #heads: KnownHeads;
  readonly #tree: MerkleTree;
  readonly #header: Header | undefined;
  readonly #agent: string | undefined;
  #last: Entry;

  constructor(first: Entry, crypto: ReceiptCrypto, key: string | undefined, heads: readonly string[]) {
    this.#last = first;
    this.#agent = asString(first.event.agent);
    this.#header = headerOf(first.data);
    this.#timeline = new Timeline(this.#findings, this.#header);
    this.#heads = new KnownHeads(heads);
    this.#tree = new MerkleTree(crypto.sha256);
    this.seals = new Seals(this.#findings, crypto, this.#header?.sealed ?? false, key);
    if (this.#header && this.#header.format !== FORMAT) {
      this.#findings.add(
        "unknown-version",
        first,
        `The chain is in tickmark's format ${this.#header.format}, not ${FORMAT}.`,
      );
    }
  }

  see(entry: Entry, line: EventLine): void {
    this.#checkSpelling(entry, line);
    this.#checkFields(entry);
    if (entry.kind === "anchor") this.#checkAnchor(entry);
    else this.#tree.add(entry.hash);
    this.#tally.see(entry);
    this.#claims.see(entry);
    this.#timeline.see(entry);
    this.#heads.see(entry);
    this.seals.see(entry);
    this.#last = entry;
  }

  async finish(): Promise<Verification> {
    const events = this.#last.seq + 1;
    const claims = this.#claims.finish(events);
    this.#timeline.finish();
    const lastSeal = await this.seals.finish();
    reportAlarms(this.#findings, lastSeal);
    const completeness = this.#heads.finish(this.#findings, this.seals.first, lastSeal);
    return {
      schema: 1,
      status: this.#tally.status(claims),
      findings: this.#findings.inOrder(),
      omitted: this.#findings.omitted,
      trust: this.#tally.trust(claims),
      n_events: events,
      n_claims: claims.all,
      n_verified: claims.verified,
      n_errors: claims.failed,
      n_rejected: this.#tally.rejections,
      ...completeness,
      head_hash: this.#last.hash,
      merkleRoot: this.#tree.root(),
      agent: this.#agent && clipped(this.#agent, 200),
      header: this.#header,
      seals: this.seals.count,
      lastSeal,
      partial: isPartial(lastSeal?.bindings),
      anchors: this.#tally.anchors,
      confirmed: [],
    };
  }

  #checkSpelling(entry: Entry, { unhashedField, shadowedKey, nonFinite }: EventLine): void {
    if (unhashedField !== undefined) {
      this.#findings.add("unhashed-field", entry, `The field ${shown(unhashedField)} is not covered by the hash.`);
    }
    if (shadowedKey !== undefined) {
      this.#findings.add("shadowed-key", entry, `The key ${shown(shadowedKey)} occurs twice in one object.`);
    }
    if (nonFinite) this.#findings.add("non-finite-number", entry, "This event holds NaN or an infinity.");
  }

  #checkFields(entry: Entry): void {
    const { v, schema_version: schema, agent } = entry.event;
    if (v !== RECEIPT_VERSION || schema !== SCHEMA_VERSION) {
      this.#findings.add("unknown-version", entry, `v is ${shown(v)} and schema_version is ${shown(schema)}.`);
    }
    const before = this.#last.event.agent;
    if (agent !== before) {
      this.#findings.add("agent-changed", entry, `The agent changes from ${shown(before)} to ${shown(agent)}.`);
    }
    const problem =
      envelopeProblem(entry.event) ?? shapeProblem(entry.kind, entry.data, this.#header?.format === FORMAT);
    if (problem) this.#findings.add("malformed-event", entry, `In this event, ${problem}.`);
  }

  #checkAnchor(entry: Entry): void {
    const range = asList(entry.data.covers_seq_range);
    const [from, to] = coveredRange(entry.seq);
    if (entry.data.merkle_root !== this.#tree.root()) {
      this.#findings.add("wrong-root", entry, "This anchor's root is not that of the events before it.");
    } else if (range.length !== 2 || range[0] !== from || range[1] !== to) {
      this.#findings.add("wrong-root", entry, `This anchor's range is not ${from} to ${to}.`);
    }
  }
}
