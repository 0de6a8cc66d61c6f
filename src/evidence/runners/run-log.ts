import type { Counts, Reading } from "./runner.ts";

const MAX_NAMES = 200;

/** Gathers the lines for single tests or problems, and hands them to the summary that closes their run. */
export class RunLog {
  readonly #readings: Reading[] = [];
  #failures = new Set<string>();
  #passes = new Set<string>();
  #failedAt: number | undefined;
  #passedAt: number | undefined;

  /** The reading of the latest summary. */
  get last(): Reading | undefined {
    return this.#readings.at(-1);
  }

  /** Whether anything has failed since the latest summary. */
  get failing(): boolean {
    return this.#failedAt !== undefined;
  }

  failed(line: number, name?: string): void {
    this.#failedAt ??= line;
    if (name && this.#failures.size < MAX_NAMES) this.#failures.add(name);
  }

  passed(line: number, name?: string): void {
    this.#passedAt = line;
    if (name && this.#passes.size < MAX_NAMES) this.#passes.add(name);
  }

  /** A failure that the tool lists after its summary, where the summary may have been cut away. */
  recap(line: number, name?: string): void {
    const last = this.last;
    if (last?.outcome !== "failed" || this.failing) this.failed(line, name);
    else if (name && !last.failures?.includes(name))
      last.failures = [...(last.failures ?? []), name].slice(0, MAX_NAMES);
  }

  close(outcome: Reading["outcome"], line: number, counts?: Counts): void {
    this.#push({ outcome, basis: "summary", line, ...(counts && { counts }) });
  }

  /** A verdict after the summary that outranks it, such as a coverage floor. */
  overrule(outcome: Reading["outcome"], line: number): void {
    const last = this.last;
    if (!last) this.close(outcome, line);
    else if (last.outcome !== "failed") Object.assign(last, { outcome, line });
  }

  /** Forgets the lines since the latest summary, which turned out to be another tool's. */
  discard(): void {
    this.#failures = new Set();
    this.#passes = new Set();
    this.#failedAt = undefined;
    this.#passedAt = undefined;
  }

  /** All readings, ending with one for the lines that no summary closed. */
  finish(): Reading[] {
    const line = this.#failedAt ?? this.#passedAt;
    if (line !== undefined) this.#push({ outcome: this.failing ? "failed" : "passed", basis: "progress", line });
    return this.#readings;
  }

  #push(reading: Reading): void {
    if (reading.outcome === "failed" && this.#failures.size) reading.failures = [...this.#failures];
    if (this.#passes.size) reading.passes = [...this.#passes];
    this.#readings.push(reading);
    this.discard();
  }
}
