// Clients write their transcripts in batches, so a hook can start before the turn is on disk.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { TickmarkError } from "../base/errors.ts";

export const PATIENCE_MS = 2000;
const POLL_MS = 15;
/** Longer than any client holds a batch back. */
const QUIET_MS = 300;
const TAIL_BYTES = 128 << 10;
const COMPARED_CHARACTERS = 80;

interface FileEnd {
  tail: string;
  quietMs: number;
}

/** Undefined when there is no such file. A pipe or a device is refused, since no deadline can interrupt its read. */
export function endOf(file: string): FileEnd | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new TickmarkError(`${file} is not a regular file.`);
  const buffer = Buffer.allocUnsafe(Math.min(stats.size, TAIL_BYTES));
  const descriptor = openSync(file, "r");
  try {
    const length = readSync(descriptor, buffer, 0, buffer.length, stats.size - buffer.length);
    return { tail: buffer.toString("utf8", 0, length), quietMs: Math.abs(Date.now() - stats.mtimeMs) };
  } finally {
    closeSync(descriptor);
  }
}

/** Waits a short while for the file to exist and be ready. Returns its last part, ready or not. */
export async function awaitTranscript(
  file: string,
  isReady: (end: FileEnd & { waitedMs: number }) => boolean,
): Promise<string> {
  for (let waitedMs = 0; ; waitedMs += POLL_MS) {
    const end = endOf(file);
    if (end && (waitedMs >= PATIENCE_MS || isReady({ ...end, waitedMs }))) return end.tail;
    if (waitedMs >= PATIENCE_MS) throw new TickmarkError(`Cannot read ${file}: no such file.`);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** The payload can stand in for a late message, but not for the runs in the same batch, which may back its claims. */
export function awaitMessage(file: string, message: string | undefined): Promise<string> {
  return awaitTranscript(file, ({ tail, quietMs }) => !message || quietMs > QUIET_MS || holdsEndOf(message, tail));
}

export function holdsEndOf(message: string, tail: string): boolean {
  const end = message.trimEnd().slice(-COMPARED_CHARACTERS);
  // The cut may have split a surrogate pair.
  return tail.includes(JSON.stringify(end.replace(/^[\udc00-\udfff]/, "")).slice(1, -1));
}
