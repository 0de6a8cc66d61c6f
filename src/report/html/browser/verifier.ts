// The command's own verifier, with a browser's cryptography.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { ReceiptCrypto } from "../../../receipts/format/crypto.ts";
import type { Verification, VerifyOptions } from "../../../receipts/verify/result.ts";
import { verifyChain } from "../../../receipts/verify/verify-chain.ts";

export interface BrowserVerification {
  result: Verification;
  /** The chain has seals, and this browser cannot check them. The result then takes each of them for good. */
  sealsUnchecked: boolean;
}

const PIECE = 256 * 1024;
const PAUSE_EVERY_MS = 100;
/** The curve's base point, which is a valid key. */
const SOME_KEY = Uint8Array.from({ length: 32 }, (_, index) => (index ? 0x66 : 0x58));

/** It rejects where WebCrypto is missing altogether, as on a page served over plain HTTP. */
const importKey = async (key: Uint8Array) => crypto.subtle.importKey("raw", key.slice(), "Ed25519", false, ["verify"]);

/** Pauses now and then so that the page stays alive. It ends early when `goOn` says false. */
async function* pieces(bytes: Uint8Array, goOn: (share: number) => boolean): AsyncIterable<Uint8Array> {
  for (let start = 0, paused = performance.now(); start < bytes.length; start += PIECE) {
    if (performance.now() - paused > PAUSE_EVERY_MS) {
      if (!goOn(start / bytes.length)) return;
      await new Promise((resume) => setTimeout(resume));
      paused = performance.now();
    }
    yield bytes.subarray(start, start + PIECE);
  }
}

export async function verifyHere(
  bytes: Uint8Array,
  options: VerifyOptions,
  goOn: (share: number) => boolean,
): Promise<BrowserVerification> {
  const hasEd25519 = await importKey(SOME_KEY).then(Boolean, () => false);
  const browserCrypto: ReceiptCrypto = {
    // WebCrypto hashes only asynchronously, which the verifier cannot wait for at each event.
    sha256: (data) => bytesToHex(sha256(typeof data === "string" ? utf8ToBytes(data) : data)),
    verifySignature: (key, message, signature) =>
      !hasEd25519 ||
      importKey(key)
        .then((imported) => crypto.subtle.verify("Ed25519", imported, signature.slice(), message.slice()))
        .catch(() => false),
  };
  const result = await verifyChain(pieces(bytes, goOn), browserCrypto, options);
  return { result, sealsUnchecked: !hasEd25519 && Boolean(result.seals) };
}
