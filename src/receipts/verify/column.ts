const BLOCK = 4096;

/** A number for each event, 0 until it is set. It lies outside the JavaScript heap and is never copied to grow. */
export class Column {
  readonly #blocks: (Uint8Array | Float64Array)[] = [];
  readonly #Block: Uint8ArrayConstructor | Float64ArrayConstructor;

  constructor(Block: Uint8ArrayConstructor | Float64ArrayConstructor) {
    this.#Block = Block;
  }

  get(index: number): number {
    return this.#blocks[Math.floor(index / BLOCK)]?.[index % BLOCK] ?? 0;
  }

  set(index: number, value: number): void {
    const at = Math.floor(index / BLOCK);
    this.#blocks[at] ??= new this.#Block(BLOCK);
    this.#blocks[at][index % BLOCK] = value;
  }
}
