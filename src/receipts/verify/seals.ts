import { asString } from "../../base/json.ts";
import { hexBytes, type ReceiptCrypto } from "../format/crypto.ts";
import { bindingsOf, PUBLIC_KEY, SIGNATURE, sealMessage } from "../format/seal.ts";
import type { Entry } from "./entry.ts";
import type { Findings, Place } from "./findings.ts";
import type { SealReport } from "./result.ts";

/** How many signatures may await their answer, which bounds memory. */
const MAX_PENDING = 64;

/** Checks every seal. The last alone would not do: an honest writer may have sealed on top of a rewrite. */
export class Seals {
  /** Good seals by the chain's key, which is that of its first good seal. */
  count = 0;
  first: Entry | undefined;
  #last: Entry | undefined;
  #key: string | undefined;
  #sealed: boolean;
  #firstUnsealed: Place | undefined;
  readonly #pending: { entry: Entry; key: string; valid: boolean | Promise<boolean> }[] = [];
  readonly #findings: Findings;
  readonly #crypto: ReceiptCrypto;
  readonly #trustedKey: string | undefined;

  constructor(findings: Findings, crypto: ReceiptCrypto, declaredSealed: boolean, trustedKey: string | undefined) {
    this.#findings = findings;
    this.#crypto = crypto;
    this.#sealed = declaredSealed;
    this.#trustedKey = trustedKey;
  }

  see(entry: Entry): void {
    if (entry.kind === "anchor") return;
    if (entry.kind !== "seal") {
      this.#firstUnsealed ??= entry;
      return;
    }
    this.#sealed = true;
    this.#firstUnsealed = undefined;
    const key = asString(entry.data.key) ?? "";
    const signature = asString(entry.data.signature) ?? "";
    const valid =
      PUBLIC_KEY.test(key) &&
      SIGNATURE.test(signature) &&
      this.#crypto.verifySignature(hexBytes(key, "ed25519:".length), sealMessage(entry.event), hexBytes(signature));
    this.#pending.push({ entry, key, valid });
  }

  async settle(leave = MAX_PENDING): Promise<void> {
    for (const { entry, key, valid } of this.#pending.splice(0, this.#pending.length - leave)) {
      if (!(await valid)) {
        this.#findings.add("bad-seal", entry, "This seal's signature does not fit it and the events before it.");
        continue;
      }
      this.#key ??= key;
      if (key === this.#key) {
        this.count++;
        this.first ??= entry;
        this.#last = entry;
      } else this.#findings.add("key-changed", entry, `This seal is by ${key}, but the first is by ${this.#key}.`);
    }
  }

  async finish(): Promise<SealReport | undefined> {
    await this.settle(0);
    if (this.#sealed && this.#firstUnsealed) {
      this.#findings.add("unsealed-work", this.#firstUnsealed, "No seal covers the events from here on.");
    }
    if (!this.#last || !this.#key) {
      if (this.#trustedKey)
        this.#findings.add("no-seal", {}, "The chain has no good seal, so the key vouches for nothing.");
      return undefined;
    }
    const trusted = this.#key === this.#trustedKey;
    if (this.#trustedKey && !trusted) {
      this.#findings.add(
        "untrusted-key",
        this.first ?? {},
        `The chain is sealed by ${this.#key}, not by the given key.`,
      );
    }
    const { seq, line, ts, hash, data } = this.#last;
    return { seq, line, ts, hash, key: this.#key, trusted, bindings: bindingsOf(data) };
  }
}
