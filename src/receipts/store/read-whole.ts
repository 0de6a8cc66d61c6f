import { createReadStream } from "node:fs";
import { causeOf, TickmarkError } from "../../base/errors.ts";

/** A receipt's exact bytes, from a file or for `-` from standard input. `job` completes "too large to …". */
export async function readWhole(file: string, mostMiB: number, job: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 1 << 20 })) {
      size += chunk.length;
      if (size > mostMiB << 20) throw new Error(`it is over ${mostMiB} MiB, which is too large to ${job}`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new TickmarkError(`Cannot read ${file}: ${causeOf(error)}.`);
  }
  return Buffer.concat(chunks);
}
