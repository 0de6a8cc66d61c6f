import { closeSync, mkdirSync, openSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { causeOf, errorCode, TickmarkError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import type { ReceiptEvent } from "../format/events.ts";
import { Batch, type ReceiptOptions } from "./batch.ts";
import { ChainFile } from "./chain-file.ts";
import { withLock } from "./lock.ts";
import { Recorder } from "./recorder.ts";

/** Appends to a chain. An event is on the disk when its method returns. Nothing stays open between calls. */
export class ReceiptWriter extends Recorder {
  readonly file: string;
  readonly #options: ReceiptOptions;
  #inBatch = false;

  constructor(file: string, options: ReceiptOptions) {
    super();
    this.file = resolve(file);
    this.#options = options;
  }

  override record(kind: string, data: JsonObject, ts?: number): ReceiptEvent {
    return this.batch((batch) => batch.record(kind, data, ts));
  }

  /** Appends what `build` records, with no other writer's events between. If it throws, nothing is appended. */
  batch<T>(build: (batch: Batch) => T): T {
    if (this.#inBatch) throw new TickmarkError("Inside a batch, record through the batch and not through the writer.");
    this.#inBatch = true;
    try {
      const path = this.#realPath();
      const append = (confirm: () => void) => ChainFile.use(path, (file) => this.#append(file, build, confirm));
      return withLock(path, append, this.#options.waitMs);
    } catch (error) {
      throw errorCode(error)
        ? new TickmarkError(`Cannot append to ${this.file}: ${causeOf(error)}.`, { cause: error })
        : error;
    } finally {
      this.#inBatch = false;
    }
  }

  /** Writers that reach one file through different symbolic links must share its lock. */
  #realPath(): string {
    mkdirSync(dirname(this.file), { recursive: true });
    closeSync(openSync(this.file, "a+"));
    return realpathSync.native(this.file);
  }

  #append<T>(file: ChainFile, build: (batch: Batch) => T, confirmLock: () => void): T {
    const batch = new Batch(file, this.#options);
    let result: T;
    let lines: string;
    try {
      result = build(batch);
    } finally {
      lines = batch.close();
    }
    if (result instanceof Promise) throw new TickmarkError("A batch cannot be asynchronous. Nothing was appended.");
    confirmLock();
    if (lines) file.append(lines);
    return result;
  }
}

/** A writer for the chain in `file`, which the first event creates. */
export function openReceipt(file: string, options: ReceiptOptions = {}): ReceiptWriter {
  return new ReceiptWriter(file, options);
}
