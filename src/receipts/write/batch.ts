import { TickmarkError } from "../../base/errors.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import { eventHash } from "../format/canonical.ts";
import {
  FORMAT,
  type Header,
  MAX_LINE_BYTES,
  RECEIPT_VERSION,
  RECORDINGS,
  type ReceiptEvent,
  type Recording,
  SCHEMA_VERSION,
  ZERO_HASH,
} from "../format/events.ts";
import { coveredRange, MerkleTree } from "../format/merkle.ts";
import { sealMessage } from "../format/seal.ts";
import { headerOf, shapeProblem } from "../format/shapes.ts";
import { hashOf, sha256 } from "../node-crypto.ts";
import type { ChainFile } from "./chain-file.ts";
import { claimProblem } from "./claim-rules.ts";
import { type SigningKey, signingKey } from "./key.ts";
import { portable, portableText } from "./portable.ts";
import { Recorder } from "./recorder.ts";

export interface ReceiptOptions {
  /** Who acts, such as `my-agent/1.2`. A new chain needs it, and an existing one keeps its own. */
  agent?: string;
  /** Default: the key in the state directory. */
  key?: SigningKey;
  /** How long to wait for another writer. Default: 30 seconds. */
  waitMs?: number;
  // The rest goes into the header of a new chain.
  /** Whether each turn will end with a seal. Default: true. */
  sealed?: boolean;
  /** Default: `direct`. */
  recording?: Recording;
  header?: JsonObject;
}

/** Events that are appended together, under one lock. Nothing is written unless all of them are acceptable. */
export class Batch extends Recorder {
  readonly #file: ChainFile;
  readonly #options: ReceiptOptions;
  readonly #events: ReceiptEvent[] = [];
  readonly #lines: string[] = [];
  #key: SigningKey | undefined;
  #closed = false;

  constructor(file: ChainFile, options: ReceiptOptions) {
    super();
    this.#file = file;
    this.#options = options;
  }

  /** The newest event, this batch's included. */
  get last(): ReceiptEvent | undefined {
    return this.#events.at(-1) ?? this.#file.last;
  }

  header(): Header | undefined {
    const [first = this.#events[0]] = this.#file.oldestFirst();
    return first && headerOf(first.data);
  }

  /** Reads back only as far as the caller goes. */
  *newestFirst(): Generator<ReceiptEvent> {
    for (let index = this.#events.length; index > 0; index--) yield* this.#events.slice(index - 1, index);
    yield* this.#file.newestFirst();
  }

  lastSeal(): ReceiptEvent | undefined {
    for (const event of this.newestFirst()) if (event.kind === "seal") return event;
    return undefined;
  }

  /** Reads the whole chain, and refuses one whose links do not hold. */
  merkleRoot(): string {
    const tree = new MerkleTree(sha256);
    let [seq, head] = [0, ZERO_HASH];
    for (const events of [this.#file.oldestFirst(), this.#events]) {
      for (const event of events) {
        if (event.seq !== seq || event.prev_hash !== head) {
          throw new TickmarkError(`The chain is broken at event ${seq}.`);
        }
        [seq, head] = [seq + 1, event.hash];
        if (event.kind !== "anchor") tree.add(head);
      }
    }
    return tree.root();
  }

  override record(kind: string, given: JsonObject, ts?: number): ReceiptEvent {
    const refuse = (cause: string) => new TickmarkError(`Cannot record this ${kind}: ${cause}.`);
    if (this.#closed) throw refuse("its batch has ended");
    if (typeof kind !== "string" || !/^[\w.-]{1,100}$/.test(kind)) throw refuse("a kind must be one ASCII word");
    if (!isObject(given)) throw refuse("its data must be an object");
    if (ts !== undefined && !Number.isSafeInteger(ts)) throw refuse("its time must be whole milliseconds");
    const time = ts ?? (kind === "anchor" ? this.last?.ts : undefined) ?? Date.now();
    const last = this.last ?? this.#start(time);
    const seq = last.seq + 1;
    const root = kind === "anchor" && { merkle_root: this.merkleRoot(), covers_seq_range: coveredRange(seq) };
    // The writer adds a seal's signature, and would sign one that the caller put in its place.
    const data = portable({ ...given, ...root, ...(kind === "seal" && { signature: undefined }) });
    const problem = shapeProblem(kind, data, true) ?? claimProblem(kind, data, this.newestFirst());
    if (problem) throw refuse(problem);
    if (data.trust_tier === "backfill_public") throw refuse("v0.1's own writer refuses the tier backfill_public");
    return this.#push(kind, data, Math.max(time, last.ts), last.agent);
  }

  /** The lines to append. The batch takes no more events. */
  close(): string {
    this.#closed = true;
    return this.#lines.join("");
  }

  #start(ts: number): ReceiptEvent {
    const { agent, sealed = true, recording = "direct", header } = this.#options;
    const name = typeof agent === "string" && portableText(agent);
    if (!RECORDINGS.includes(recording)) throw new TickmarkError(`recording must be one of ${RECORDINGS.join(", ")}.`);
    if (!name) throw new TickmarkError("A new receipt needs the name of its agent.");
    const tickmark = { ...header, format: FORMAT, sealed, recording };
    return this.#push("heartbeat", portable({ status: "started", latency_ms: null, tickmark }), ts, name);
  }

  #push(kind: string, given: JsonObject, ts: number, agent: string): ReceiptEvent {
    const torn = this.#events.length ? undefined : this.#file.torn;
    const body = {
      v: RECEIPT_VERSION,
      schema_version: SCHEMA_VERSION,
      ts,
      seq: (this.last?.seq ?? -1) + 1,
      agent,
      kind,
      data: torn ? { ...given, torn_line: { hash: hashOf(torn), bytes: torn.length } } : given,
      prev_hash: this.last?.hash ?? ZERO_HASH,
    };
    if (kind === "seal") {
      this.#key ??= this.#options.key ?? signingKey();
      body.data = { ...body.data, key: this.#key.publicKey };
      body.data = { ...body.data, signature: Buffer.from(this.#key.sign(sealMessage(body))).toString("hex") };
    }
    const event = { ...body, hash: eventHash(body, sha256) };
    const line = JSON.stringify(event);
    if (Buffer.byteLength(line) > MAX_LINE_BYTES) {
      throw new TickmarkError(`Cannot record this ${kind}: it is longer than ${MAX_LINE_BYTES / 1024 / 1024} MiB.`);
    }
    this.#lines.push(`${line}\n`);
    this.#events.push(event);
    return event;
  }
}
