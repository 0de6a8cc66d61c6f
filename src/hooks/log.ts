// The hook may not complain aloud, so it leaves traces for `doctor`. Failing to leave one is no failure.
import { appendFileSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asObject, asString, tryParse } from "../base/json.ts";
import { safeText } from "../base/mask.ts";
import { clipped } from "../base/text.ts";
import { modifiedAt } from "../clients/folders.ts";
import { hookState, makePrivateFolder } from "./memory.ts";

const MAX_LOG_BYTES = 64 << 10;
const MAX_MESSAGE = 700;
const [OLDER_LOG, LOG] = ["log.1.jsonl", "log.jsonl"];

export interface LogEntry {
  time: string;
  /** Advice is logged for a client that cannot show it. */
  kind: "error" | "advice";
  client?: string;
  message: string;
}

export function log(kind: LogEntry["kind"], client: string | undefined, text: string): void {
  const entry = { time: new Date().toISOString(), kind, client, message: clipped(safeText(text), MAX_MESSAGE) };
  quietly(() => {
    makePrivateFolder(hookState());
    const file = join(hookState(), LOG);
    appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
    if (statSync(file).size > MAX_LOG_BYTES) renameSync(file, join(hookState(), OLDER_LOG));
  });
}

/** Oldest first. */
export function readLog(environment: NodeJS.ProcessEnv = process.env): LogEntry[] {
  return [OLDER_LOG, LOG]
    .flatMap((name) => quietly(() => readFileSync(join(hookState(environment), name), "utf8").split("\n")) ?? [])
    .flatMap((line): LogEntry[] => {
      const { time, kind, client, message } = asObject(tryParse(line));
      if (typeof time !== "string" || typeof message !== "string") return [];
      return [{ time, kind: kind === "advice" ? kind : "error", client: asString(client), message }];
    });
}

export function noteCall(client: string): void {
  quietly(() => {
    makePrivateFolder(hookState());
    writeFileSync(callFile(client), `${new Date().toISOString()}\n`, { mode: 0o600 });
  });
}

/** In milliseconds. */
export function lastCall(client: string): number | undefined {
  return modifiedAt(callFile(client));
}

function callFile(client: string): string {
  return join(hookState(), `called-${client}`);
}

function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
