// Many sessions in, their reports out, in the order of the sources.
import type { Report } from "../report.ts";
import { cachedResult, ReportCache } from "./cache.ts";
import type { Job, Result, Terms } from "./job.ts";
import { type Failure, latestFirst, type Source } from "./sources.ts";
import { Pool, type Threading } from "./threads.ts";

/** No more results than this wait in memory for their turn. */
const BATCH = 256;

export interface Selection {
  /** Only this many sessions, the latest that match. */
  limit?: number;
  branch?: string;
  /** Only sessions that were active at or after this time, in milliseconds. */
  since?: number;
}

export interface SurveyOptions extends Selection {
  terms: Terms;
  threading: Threading;
  /** Omitted: nothing is cached. */
  cacheFolder?: string;
  onProgress?(done: number, total: number): void;
}

export type Surveyed =
  { type: "report"; report: Report; json: string } | { type: "passed-over" } | ({ type: "failed" } & Failure);

export async function* survey(sources: readonly Source[], options: SurveyOptions): AsyncGenerator<Surveyed> {
  const { terms, threading, cacheFolder, limit, since = Number.NEGATIVE_INFINITY, onProgress } = options;
  const queue = (limit === undefined ? sources : latestFirst(sources)).filter(({ modified }) => modified >= since);
  const cache = cacheFolder === undefined ? undefined : new ReportCache(cacheFolder, terms);
  const pool = new Pool(terms, threading);
  let wanted = limit ?? Number.POSITIVE_INFINITY;
  let next = 0;
  let audited = false;
  try {
    while (next < queue.length && wanted > 0) {
      const total = Math.min(queue.length, next + wanted);
      const jobs = queue
        .slice(next, Math.min(next + BATCH, total))
        .map((source): Job => ({ source, slot: cache?.slotFor(source) }));
      const results = new Map(jobs.map((job) => [job, job.slot && cachedResult(job.slot)]));
      const missed = jobs.filter((job) => !results.get(job));
      let done = next + jobs.length - missed.length;
      next += jobs.length;
      audited ||= missed.length > 0;
      if (missed.length)
        await pool.run(missed, (job, result) => {
          results.set(job, result);
          onProgress?.(++done, total);
        });
      for (const [{ source }, result] of results) {
        const surveyed = result && selected(source, result, options);
        if (surveyed?.type === "report") wanted--;
        if (surveyed) yield surveyed;
      }
    }
  } finally {
    pool.close();
    if (audited) cache?.prune();
  }
}

function selected({ file }: Source, result: Result, { branch, since }: Selection): Surveyed | undefined {
  if (result.type === "failed") return { ...result, file };
  if (result.type === "passed-over") return result;
  const report: Report = JSON.parse(result.json);
  if (branch !== undefined && !branchesOf(report).includes(branch)) return undefined;
  // A session that records no time is as old as its file.
  if (since !== undefined && Date.parse(report.session?.endedAt ?? "") < since) return undefined;
  return { ...result, report };
}

function branchesOf({ session, summary }: Report): (string | undefined)[] {
  return [summary.work?.branch, ...(session?.branches ?? [])];
}
