// Finished, masked reports, one file for each transcript. The cache only ever saves time: whatever goes wrong
// with it reads as a miss.
import { hash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { replacePrivateFile } from "../../base/private-file.ts";
import { BUILD } from "../../base/version.ts";
import type { CacheSlot, Result, Terms } from "./job.ts";
import type { Source } from "./sources.ts";
import { Stamper } from "./stamp.ts";

const FORMAT = "tickmark-history-1";
const MAX_BYTES = 128 << 20;
const MAX_ENTRY_BYTES = 8 << 20;
/** The least that a file takes on disk, which also bounds the number of entries. */
const BLOCK_BYTES = 4096;

const digest = (text: string) => hash("sha256", text, "hex");

/** The first line of an entry. It covers the body too, so damage is noticed. */
const sealOf = ({ key }: CacheSlot, body: string) => `${FORMAT} ${digest(`${key}\n${body}`)}`;

export class ReportCache {
  readonly #stamper = new Stamper(digest);
  readonly #terms: string;

  constructor(
    private readonly folder: string,
    private readonly terms: Terms,
  ) {
    this.#terms = digest(JSON.stringify([BUILD, terms]));
  }

  /** Ask before reading the transcript: a change made during the audit then spoils the key, as it should. */
  slotFor({ file, path, origin }: Source): CacheSlot | undefined {
    const stamp = path === undefined ? undefined : this.#stamper.stampOf(resolve(path));
    if (stamp === undefined) return undefined;
    const name = digest(JSON.stringify([file, resolve(file), origin, this.terms.explain])).slice(0, 32);
    return { file: join(this.folder, name), key: digest(`${name}\n${this.#terms}\n${stamp}`) };
  }

  /** Removes the entries that were written longest ago, until the rest fit. */
  prune(maxBytes = MAX_BYTES): void {
    try {
      const entries = readdirSync(this.folder).flatMap((name) => {
        const stats = statSync(join(this.folder, name), { throwIfNoEntry: false });
        return stats?.isFile() ? [{ name, bytes: Math.max(stats.size, BLOCK_BYTES), written: stats.mtimeMs }] : [];
      });
      let kept = 0;
      for (const { name, bytes } of entries.sort((a, b) => b.written - a.written)) {
        kept += bytes;
        if (kept > maxBytes) rmSync(join(this.folder, name), { force: true });
      }
    } catch {}
  }
}

export function cachedResult(slot: CacheSlot): Result | undefined {
  try {
    const stats = statSync(slot.file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > 2 * MAX_ENTRY_BYTES) return undefined;
    const text = readFileSync(slot.file, "utf8");
    const split = text.indexOf("\n");
    const body = text.slice(split + 1);
    if (text.slice(0, split) !== sealOf(slot, body)) return undefined;
    return body ? { type: "report", json: body } : { type: "passed-over" };
  } catch {
    return undefined;
  }
}

/** A failure is never kept, because its cause may pass. */
export function keepResult(slot: CacheSlot, result: Result): void {
  const body = result.type === "report" ? result.json : "";
  if (result.type === "failed" || body.length > MAX_ENTRY_BYTES) return;

  try {
    replacePrivateFile(slot.file, `${sealOf(slot, body)}\n${body}`);
  } catch {
    // A draft that is left behind is pruned like any entry.
  }
}
