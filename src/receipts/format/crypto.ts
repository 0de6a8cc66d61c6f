// The format's code runs in Node and in a browser, so each passes in its own cryptography.

/** SHA-256 in lower-case hex. Text is hashed as UTF-8. */
export type Sha256 = (data: string | Uint8Array) => string;

export interface ReceiptCrypto {
  sha256: Sha256;
  /** Ed25519, with a raw 32-byte key. It answers false, and does not throw, for a key that is no key. */
  verifySignature(key: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean | Promise<boolean>;
}

const nibble = (code: number): number => (code & 15) + (code >> 6) * 9;

/** Decodes hex that is known to be valid, from `start` to the end of the text. */
export function hexBytes(
  text: string,
  start = 0,
  into: Uint8Array = new Uint8Array((text.length - start) / 2),
  offset = 0,
): Uint8Array {
  for (let from = start, to = offset; from < text.length; from += 2, to++) {
    into[to] = (nibble(text.charCodeAt(from)) << 4) | nibble(text.charCodeAt(from + 1));
  }
  return into;
}
