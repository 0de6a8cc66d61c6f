// The verifier. It uses nothing of Node, so the page runs the same code.
import { TickmarkError } from "../../base/errors.ts";
import { asObject } from "../../base/json.ts";
import { plural } from "../../base/text.ts";
import type { ReceiptCrypto } from "../format/crypto.ts";
import { HASH, ZERO_HASH } from "../format/events.ts";
import { type BadLine, isBlank, readLine } from "../format/line.ts";
import { LineSplitter } from "../format/line-splitter.ts";
import { PUBLIC_KEY } from "../format/seal.ts";
import { pythonNumber } from "./entry.ts";
import { Examination } from "./examination.ts";
import { type FindingCode, Findings, type Place, shown } from "./findings.ts";
import type { Verification, VerifyOptions } from "./result.ts";

function normalised(text: string, prefix: string, pattern: RegExp, what: string): string {
  const written = text.trim().toLowerCase();
  const whole = written.startsWith(prefix) ? written : prefix + written;
  if (!pattern.test(whole)) throw new TickmarkError(`${what} must be ${prefix} and 64 hex digits.`);
  return whole;
}

/** Checks each event's place, link and hash, and hands it on. After the first that fails it only counts. */
class Walk {
  examination: Examination | undefined;
  /** Set at a line that cannot be read. Nothing after it is looked at. */
  stopped = false;
  readonly #breaks = new Findings();
  readonly #crypto: ReceiptCrypto;
  readonly #onEvent: VerifyOptions["onEvent"];
  readonly #key: string | undefined;
  readonly #heads: readonly string[];
  #broken = false;
  #line = 0;
  #events = 0;
  #head = ZERO_HASH;

  constructor(crypto: ReceiptCrypto, { key, head, checks = [], onEvent }: VerifyOptions) {
    this.#crypto = crypto;
    this.#onEvent = onEvent;
    this.#key = key === undefined ? undefined : normalised(key, "ed25519:", PUBLIC_KEY, "A public key");
    this.#heads = [head, ...checks.map((check) => check.head)].flatMap((hash) =>
      hash === undefined ? [] : normalised(hash, "sha256:", HASH, "A head"),
    );
  }

  take(text: string | BadLine, terminated: boolean): void {
    const line = ++this.#line;
    if (this.stopped || (typeof text === "string" && isBlank(text))) return;
    const read = typeof text === "string" ? readLine(text) : text;
    if ("problem" in read) {
      this.#stop(text, read.problem, terminated);
      return;
    }
    const seq = this.#events++;
    if (this.#broken) return;
    const { event } = read;
    if (event.seq === undefined && event.hash === undefined) {
      this.#break("unreadable-line", { line }, "The line is JSON, but no event of a receipt: it has no seq or hash.");
    } else if (pythonNumber(event.seq) !== seq) {
      this.#break("wrong-seq", { seq, line }, `Event ${seq} belongs here, but seq is ${shown(event.seq)}.`);
    } else if (event.prev_hash !== this.#head) {
      this.#break("broken-link", { seq, line }, "This event does not link to the one before it.");
    } else if (event.hash !== `sha256:${this.#crypto.sha256(read.canonical)}`) {
      this.#break("wrong-hash", { seq, line }, "This event's content does not have the hash that it carries.");
    } else {
      this.#head = event.hash;
      const entry = {
        event,
        seq,
        line,
        hash: this.#head,
        kind: event.kind,
        data: asObject(event.data),
        ts: pythonNumber(event.ts),
      };
      this.examination ??= new Examination(entry, this.#crypto, this.#key, this.#heads);
      this.examination.see(entry, read);
      this.#onEvent?.(event, line);
    }
  }

  /** The result for a chain that is empty or invalid. */
  failure(): Verification {
    if (!this.#broken) this.#breaks.add("empty", {}, "The file holds no event.");
    return {
      schema: 1,
      status: this.#broken ? "INVALID_CHAIN" : "EMPTY",
      findings: this.#breaks.inOrder(),
      omitted: 0,
      trust: { verdict: "Unverified", score: 0 },
      n_events: this.#events,
      n_claims: 0,
      n_verified: 0,
      n_errors: 0,
      n_rejected: 0,
      completeness: "unknown",
      confirmed: [],
    };
  }

  #stop(text: string | BadLine, problem: string, terminated: boolean): void {
    const place = { line: this.#line };
    this.stopped = true;
    if (this.#line === 1 && typeof text === "string" && text.startsWith("\ufeff")) {
      this.#break("byte-order-mark", place, "The file starts with a byte-order mark, which v0.1 does not allow.");
    } else if (!terminated && this.examination) {
      const intact = `The chain is intact for the ${plural(this.#events, "event")} before it.`;
      this.#break("torn-line", place, `The last line has no line break, and ${problem}. ${intact}`);
    } else this.#break("unreadable-line", place, `The line ${problem}.`);
  }

  #break(code: FindingCode, place: Place, summary: string): void {
    this.#broken = true;
    this.examination = undefined;
    this.#breaks.add(code, place, summary);
  }
}

/** Verifies a chain from its bytes, as they arrive. Bad content gets a verdict; only a bad option throws. */
export async function verifyChain(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  crypto: ReceiptCrypto,
  options: VerifyOptions = {},
): Promise<Verification> {
  const walk = new Walk(crypto, options);
  const lines = new LineSplitter((text, terminated) => walk.take(text, terminated));
  for await (const chunk of chunks) {
    lines.push(chunk);
    if (walk.stopped) break;
    await walk.examination?.seals.settle();
  }
  lines.end();
  if (!walk.examination) return walk.failure();
  const result = await walk.examination.finish();
  for (const outside of options.checks ?? []) {
    const { findings = [], confirmed = [] } = (await outside.check?.(result)) ?? {};
    result.findings.push(...findings);
    result.confirmed.push(...confirmed);
  }
  return result;
}
