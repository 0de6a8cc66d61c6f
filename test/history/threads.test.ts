import { once } from "node:events";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { Pool } from "../../src/audit/history/threads.ts";
import { Progress } from "../../src/cli/history-progress.ts";
import { BIN } from "../support/command.ts";
import { saved } from "../support/transcript.ts";
import { HONEST, transcript } from "./sessions.ts";

const terms = { settings: {}, dismissed: [], explain: false };

function jobOf(id, padding = 0) {
  const file = saved(transcript(id, HONEST) + "\n".repeat(padding));
  return { source: { file, origin: "named", bytes: statSync(file).size, modified: 0 } };
}

async function resultsOf(jobs, start) {
  const pool = new Pool(terms, { threads: 2, start });
  const results = [];
  await pool.run(jobs, (_, result) => results.push(result.json ? JSON.parse(result.json).session.id : result.message));
  pool.close();
  return results;
}

test("the main thread does it all, biggest first, when no worker starts", async () => {
  const refused = () => Promise.reject(new Error("no threads"));
  expect(await resultsOf([jobOf("small"), jobOf("big", 500)], refused)).toEqual(["big", "small"]);
});

test("the job of a worker that dies is a failure, and the rest go on", async () => {
  const jobs = [jobOf("big", 500), jobOf("small")];
  const start = async () => {
    const worker = new Worker(
      'require("node:worker_threads").parentPort.once("message", () => { throw new Error("out of memory"); })',
      { eval: true },
    );
    const post = worker.postMessage.bind(worker);
    worker.postMessage = (order) => {
      order.claims[0] = order.thread;
      post(order);
    };
    return worker;
  };
  expect(await resultsOf(jobs, start)).toEqual(["small", `Cannot audit ${jobs[0].source.file}: out of memory.`]);
});

test("the bundle serves jobs in a worker", async () => {
  const loader = join(dirname(BIN), "load.js");
  const worker = new Worker(`require(${JSON.stringify(loader)}).load().historyThread()`, { eval: true });
  onTestFinished(() => worker.terminate());
  worker.postMessage({ jobs: [jobOf("a")], terms, claims: new Int32Array(new SharedArrayBuffer(4)), thread: 1 });
  const [{ result }] = await once(worker, "message");
  expect(JSON.parse(result.json).summary.verdicts.supported).toBe(1);
});

test.each([
  [true, ["\r\x1b[K━━━━━━━━━━·········· 2 of 4 files", "\r\x1b[K"]],
  [false, []],
])("progress waits for a long run, and needs a terminal (%s)", (isTTY, expected) => {
  const written = [];
  let now = 0;
  const progress = new Progress({ isTTY, write: (text) => written.push(text) }, () => now);
  progress.show(1, 4);
  now = 600;
  progress.show(2, 4);
  progress.show(3, 4);
  progress.clear();
  expect(written).toEqual(expected);
});
