import { createReadStream } from "node:fs";
import { causeOf, TickmarkError } from "../base/errors.ts";
import { makeSafe } from "../base/mask.ts";
import { nodeCrypto } from "./node-crypto.ts";
import type { Verification, VerifyOptions } from "./verify/result.ts";
import { verifyChain } from "./verify/verify-chain.ts";

async function* chunksOf(file: string): AsyncIterable<Uint8Array> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 256 * 1024 });
  } catch (error) {
    throw new TickmarkError(`Cannot read ${file}: ${causeOf(error)}.`);
  }
}

/** Verifies the receipt in a file, or for `-` on standard input. The result's text is safe to show. */
export async function verifyReceipt(file: string, options: VerifyOptions = {}): Promise<Verification> {
  return makeSafe(await verifyChain(chunksOf(file), nodeCrypto, options));
}
