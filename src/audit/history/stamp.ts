// Tells, without reading them, whether any file that an audit reads has changed.
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode } from "../../base/errors.ts";
import { SIDE_FOLDERS } from "./sources.ts";

/** A second write within one tick of the file system's clock would leave the same stamp. */
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

export class Stamper {
  readonly #shared = new Map<string, string | undefined>();

  /** `digest` shortens what many transcripts have in common. */
  constructor(private readonly digest: (text: string) => string) {}

  /** Undefined when no stamp can be trusted: a file cannot be examined, or changed a moment ago. */
  stampOf(transcript: string): string | undefined {
    const folder = dirname(transcript);
    const own = join(folder, basename(transcript).replace(/\.jsonl(?:\.gz)?$/, ""));
    if (!this.#shared.has(folder)) {
      const stamp = stampOfAll(() => sharedFiles(folder));
      this.#shared.set(folder, stamp === undefined ? undefined : this.digest(stamp));
    }
    const shared = this.#shared.get(folder);
    const sides = own === transcript ? [] : SIDE_FOLDERS.map((name) => join(own, name));
    const stamp = stampOfAll(() => [transcript, ...sides.flatMap((side) => filesIn(side))]);
    return shared === undefined || stamp === undefined ? undefined : `${shared}\n${stamp}`;
  }
}

/** Older Claude Code keeps subagents beside their sessions, and Gemini CLI notes the project one folder up. */
function sharedFiles(folder: string): string[] {
  return [...filesIn(folder, /^agent-.*\.jsonl$/), join(folder, "..", ".project_root")];
}

function filesIn(folder: string, name = /^/): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((entry) => name.test(entry))
    .sort()
    .map((entry) => join(folder, entry));
}

function stampOfAll(files: () => string[]): string | undefined {
  try {
    const stamps = files().map(stampOfFile);
    return stamps.includes(undefined) ? undefined : stamps.join("\n");
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}

/** A program can set a file's size and mtime back, but not its ctime. */
function stampOfFile(file: string): string | undefined {
  const now = Date.now();
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return "absent";
  const { size, mtimeMs, ctimeMs, ino, dev } = stats;
  if (Math.abs(now - ctimeMs) < (ctimeMs % 10 ? FINE_TICK_MS : COARSE_TICK_MS)) return undefined;
  return [basename(file), size, mtimeMs, ctimeMs, ino, dev].join(" ");
}
