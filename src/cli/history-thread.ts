import { join } from "node:path";
import { parentPort, Worker } from "node:worker_threads";
import { serveJobs } from "../audit/history/threads.ts";

/** The thread loads the command's own bundle, where `import.meta.url` is that file's path. */
export function startThread(): Worker {
  return new Worker('require(require("node:worker_threads").workerData).load().historyThread()', {
    eval: true,
    workerData: join(import.meta.url, "..", "..", "bin", "load.js"),
  });
}

export function serve(): void {
  if (parentPort) serveJobs(parentPort);
}
