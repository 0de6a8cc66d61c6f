import { MAX_LINE_BYTES } from "./events.ts";
import type { BadLine } from "./line.ts";

const NEWLINE = 10;
/** Far below the limit on a line, so that only a line that spans pieces can pass it. */
const PIECE = 64 * 1024;
const TOO_LONG: BadLine = { problem: `is longer than ${MAX_LINE_BYTES / 1024 / 1024} MiB` };
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decodeLine(bytes: Uint8Array): string | BadLine {
  if (bytes.length > MAX_LINE_BYTES) return TOO_LONG;
  try {
    return decoder.decode(bytes);
  } catch {
    return { problem: "is not UTF-8" };
  }
}

/** Cuts bytes into lines of text, holding at most one line. Only the last can be without its line break. */
export class LineSplitter {
  readonly #onLine: (line: string | BadLine, terminated: boolean) => void;
  #held: Uint8Array[] = [];
  #heldBytes = 0;

  constructor(onLine: (line: string | BadLine, terminated: boolean) => void) {
    this.#onLine = onLine;
  }

  push(chunk: Uint8Array): void {
    for (let start = 0; start < chunk.length; start += PIECE) this.#split(chunk.subarray(start, start + PIECE));
  }

  end(): void {
    if (this.#heldBytes) this.#release(false);
  }

  #split(piece: Uint8Array): void {
    const first = piece.indexOf(NEWLINE);
    const last = piece.lastIndexOf(NEWLINE);
    if (first >= 0) {
      this.#hold(piece.subarray(0, first));
      this.#release(true);
    }
    if (last > first) this.#wholeLines(piece.subarray(first + 1, last + 1));
    this.#hold(piece.subarray(last + 1));
  }

  #wholeLines(bytes: Uint8Array): void {
    const text = decodeLine(bytes.subarray(0, -1));
    if (typeof text === "string") {
      for (const line of text.split("\n")) this.#onLine(line, true);
      return;
    }
    for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
      end = bytes.indexOf(NEWLINE, start);
      this.#onLine(decodeLine(bytes.subarray(start, end)), true);
    }
  }

  /** Copies, since the caller may reuse its buffer. An overlong line is reported at once, and its rest skipped. */
  #hold(bytes: Uint8Array): void {
    if (this.#heldBytes > MAX_LINE_BYTES) return;
    this.#heldBytes += bytes.length;
    if (this.#heldBytes > MAX_LINE_BYTES) this.#onLine(TOO_LONG, true);
    else this.#held.push(new Uint8Array(bytes));
  }

  #release(terminated: boolean): void {
    const [parts, length] = [this.#held, this.#heldBytes];
    [this.#held, this.#heldBytes] = [[], 0];
    if (length > MAX_LINE_BYTES) return;
    const bytes = new Uint8Array(length);
    let offset = 0;
    for (const part of parts) {
      bytes.set(part, offset);
      offset += part.length;
    }
    this.#onLine(decodeLine(bytes), terminated);
  }
}
