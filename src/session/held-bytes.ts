/** A source of chunks that can be looked into and then read from its start. Standard input cannot be opened twice. */
export class HeldBytes {
  /** The first chunk. It is valid until another method is called. */
  readonly head: Buffer;
  #held: Buffer;

  constructor(private readonly chunks: Generator<Buffer>) {
    this.head = chunks.next().value ?? Buffer.alloc(0);
    this.#held = this.head;
  }

  /** All of the source, or more than `limit` bytes of its start. */
  take(limit: number): Buffer {
    const parts = [Buffer.from(this.#held)];
    let length = this.#held.length;
    while (length <= limit) {
      const next = this.chunks.next();
      if (next.done) break;
      parts.push(Buffer.from(next.value));
      length += next.value.length;
    }
    this.#held = Buffer.concat(parts);
    return this.#held;
  }

  *fromStart(): Generator<Buffer> {
    yield this.#held;
    yield* this.chunks;
  }

  close(): void {
    this.chunks.return(undefined);
  }
}
