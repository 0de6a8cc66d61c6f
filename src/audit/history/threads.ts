// Spreads audits over threads. Each thread, the main one included, takes the next job that nobody has claimed, so
// work begins before any worker has started, and goes on if none does.
import { availableParallelism } from "node:os";
import type { MessagePort, Worker } from "node:worker_threads";
import { causeOf } from "../../base/errors.ts";
import type { Job, Result, Terms } from "./job.ts";

/** A thread has to load and warm up the audit, which pays only when it has this much to read. */
const BYTES_PER_THREAD = 24 << 20;
const MAX_THREADS = 8;
const UNCLAIMED = 0;
const MAIN_THREAD = -1;

export interface Threading {
  /** Starts a thread that calls `serveJobs`. */
  start(): Promise<Worker>;
  /** Omitted: as many as the input is worth. */
  threads?: number;
}

interface Order {
  jobs: readonly Job[];
  terms: Terms;
  /** For each job, the thread that took it. */
  claims: Int32Array;
  thread: number;
}

interface Answer {
  index: number;
  result: Result;
}

async function work({ jobs, terms, claims, thread }: Order, answer: (done: Answer) => unknown): Promise<void> {
  const { runJob } = await import("./run-job.ts");
  for (const [index, job] of jobs.entries()) {
    if (Atomics.compareExchange(claims, index, UNCLAIMED, thread) === UNCLAIMED)
      await answer({ index, result: await runJob(job, terms) });
  }
}

export function serveJobs(port: MessagePort): void {
  port.on("message", (order: Order) => work(order, (answer) => port.postMessage(answer)));
}

export class Pool {
  readonly #workers = new Set<Worker>();
  #started = 0;
  #bytes = 0;
  #onAnswer: (answer: Answer) => void = () => {};
  #onLoss: (thread: number, cause: string) => void = () => {};

  constructor(
    private readonly terms: Terms,
    private readonly threading: Threading,
  ) {}

  /** Calls `done` once for each job, in no fixed order. */
  async run(unsorted: readonly Job[], done: (job: Job, result: Result) => void): Promise<void> {
    // A big file that was left until last would keep one thread busy while the others wait.
    const jobs = unsorted.toSorted((a, b) => b.source.bytes - a.source.bytes);
    const claims = new Int32Array(new SharedArrayBuffer(4 * jobs.length));
    const open = new Map(jobs.entries());
    const finished = new Promise<void>((resolve) => {
      this.#onAnswer = ({ index, result }) => {
        const job = open.get(index);
        open.delete(index);
        if (job) done(job, result);
        if (!open.size) resolve();
      };
    });
    this.#onLoss = (thread, cause) => {
      for (const [index, { source }] of open) {
        if (Atomics.load(claims, index) === thread)
          this.#onAnswer({ index, result: { type: "failed", message: `Cannot audit ${source.file}: ${cause}.` } });
      }
    };
    await this.#grow(jobs);
    const order = { jobs, terms: this.terms, claims };
    for (const worker of this.#workers) worker.postMessage({ ...order, thread: worker.threadId } satisfies Order);
    await work({ ...order, thread: MAIN_THREAD }, (answer) => {
      this.#onAnswer(answer);
      // Lets the workers' answers in, so that progress is true.
      return this.#workers.size && new Promise(setImmediate);
    });
    if (open.size) await finished;
  }

  close(): void {
    for (const worker of this.#workers) void worker.terminate();
  }

  async #grow(jobs: readonly Job[]): Promise<void> {
    this.#bytes += jobs.reduce((sum, { source }) => sum + source.bytes, 0);
    const worth = Math.min(Math.floor(this.#bytes / BYTES_PER_THREAD), availableParallelism(), MAX_THREADS);
    for (; this.#started < Math.min(this.threading.threads ?? worth, jobs.length) - 1; this.#started++) {
      const worker = await this.threading.start().catch(() => undefined);
      if (worker) this.#adopt(worker);
    }
  }

  #adopt(worker: Worker): void {
    const { threadId } = worker;
    let cause = "its thread stopped";
    this.#workers.add(worker);
    worker.on("message", (answer: Answer) => this.#onAnswer(answer));
    worker.on("error", (error) => {
      cause = causeOf(error);
    });
    worker.on("exit", () => {
      this.#workers.delete(worker);
      this.#onLoss(threadId, cause);
    });
  }
}
