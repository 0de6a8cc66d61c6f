import { closeSync, fstatSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { baseName } from "../../base/paths.ts";
import { utf8Chunks } from "../../session/byte-source.ts";
import type { CommandResult } from "../../session/events.ts";
import type { SideFiles } from "../client.ts";
import { sideFileStamp } from "../folders.ts";

/** Of a longer spill file only this much of the end is read. */
const MAX_SPILL_BYTES = 4 << 20;

/**
 * The files that the client keeps beside a transcript. A transcript's paths are untrusted, so only their
 * last part is used, and a link that leads out of the folder is not followed.
 */
export class SessionFolder implements SideFiles {
  readonly #parent: string;
  readonly #name: string;

  /** `consulted` gets the stamp of every file that was looked for. */
  constructor(
    transcript: string,
    private readonly consulted = new Map<string, string>(),
  ) {
    this.#parent = dirname(transcript);
    this.#name = basename(transcript).replace(/\.jsonl(?:\.gz)?$/, "");
  }

  subagent(agentId: string) {
    const name = baseName(`agent-${agentId}.jsonl`);
    const nested = join(this.#name, "subagents", name);
    const path = this.#existing(nested) ?? this.#existing(`${nested}.gz`) ?? this.#existing(name);
    return path ? { name: basename(path), chunks: utf8Chunks(path) } : undefined;
  }

  spilledOutput(recordedPath: string): Pick<CommandResult, "output" | "cut"> | undefined {
    const file = this.#existing(join(this.#name, "tool-results", baseName(recordedPath)));
    if (!file) return undefined;
    try {
      const descriptor = openSync(file, "r");
      const { size } = fstatSync(descriptor);
      const bytes = Buffer.alloc(Math.min(size, MAX_SPILL_BYTES));
      readSync(descriptor, bytes, 0, bytes.length, size - bytes.length);
      closeSync(descriptor);
      return { output: bytes.toString(), cut: size > bytes.length ? "middle" : undefined };
    } catch {
      return undefined;
    }
  }

  #existing(relative: string): string | undefined {
    try {
      const path = join(this.#parent, relative);
      this.consulted.set(path, sideFileStamp(path));
      if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
      const real = realpathSync(path);
      return real.startsWith(realpathSync(this.#parent) + sep) ? real : undefined;
    } catch {
      return undefined;
    }
  }
}
