import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";

/** A list in a file, for what must wait until a long session has been read to its end. */
export class Spool<Item> {
  readonly #descriptor: number;
  readonly #lengths: number[] = [];

  constructor(file: string) {
    this.#descriptor = openSync(file, "wx+", 0o600);
  }

  push(item: Item): void {
    const bytes = serialize(item);
    writeFileSync(this.#descriptor, bytes);
    this.#lengths.push(bytes.length);
  }

  *[Symbol.iterator](): Generator<Item> {
    let position = 0;
    for (const length of this.#lengths) {
      const bytes = Buffer.alloc(length);
      position += readSync(this.#descriptor, bytes, 0, length, position);
      yield deserialize(bytes);
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
