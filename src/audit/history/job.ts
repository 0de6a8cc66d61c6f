// What passes between the survey, the cache and the threads. All of it is plain data.
import type { Settings } from "../../settings/settings.ts";
import type { Source } from "./sources.ts";

/** Everything but the files themselves on which a report depends. */
export interface Terms {
  settings: Settings;
  /** The settings count only for sessions that ran in one of these folders. Absent: for all. */
  settingsWithin?: string[];
  dismissed: string[];
  explain: boolean;
}

/** Where a result is kept, and what has to be unchanged for it to count. */
export interface CacheSlot {
  file: string;
  key: string;
}

export interface Job {
  source: Source;
  /** Absent when the result must not be kept. */
  slot?: CacheSlot;
}

/** A report travels as JSON, which is how it is cached and how `--json` prints it. */
export type Result = { type: "report"; json: string } | { type: "passed-over" } | { type: "failed"; message: string };
