// Files' facts by content, in packs that are never changed once written, so that runs cannot disturb each other.
// The cache only ever saves time: whatever goes wrong with it reads as a miss.
import { hash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { crc32 } from "node:zlib";
import { replacePrivateFile } from "../../base/private-file.ts";
import { BUILD } from "../../base/version.ts";
import { stateDirectory } from "../../settings/state.ts";
import type { Definition, FileFacts } from "./facts.ts";
import type { Entry } from "./file-index.ts";
import type { SymbolKind } from "./graph.ts";

const FORMAT = "tickmark-graph-1";
const MAX_PACKS_PER_PROJECT = 24;

export interface CacheLimits {
  projectBytes: number;
  totalBytes: number;
}

type Flag = 0 | 1;
type StoredDefinition = [
  name: string,
  kind: SymbolKind,
  parent: number,
  startLine: number,
  endLine: number,
  start: number,
  end: number,
  visible: Flag,
  calledFromOutside: Flag,
  local: Flag,
  value: string,
  rest?: Pick<Definition, "returns" | "bases" | "owner" | "ownerName" | "namespace">,
];
type StoredFacts = Omit<FileFacts, "definitions"> & { definitions: StoredDefinition[] };

/** A pack is a line with its format and checksum, then for each file a line of key, keywords and facts, with tabs. */
export class FactCache {
  readonly #prefix: string;
  /** Least lately used first. */
  #lines: Map<string, Buffer> | undefined;
  #packs: string[] = [];
  readonly #fresh = new Map<string, Entry>();

  /** `project` is the project's folder. It only keeps one project from reading the packs of all the others. */
  constructor(
    project: string,
    private readonly folder = join(stateDirectory(), "graph"),
    private readonly limits: CacheLimits = { projectBytes: 128 << 20, totalBytes: 512 << 20 },
  ) {
    this.#prefix = hash("sha256", `${FORMAT}\n${BUILD}\n${resolve(project)}`).slice(0, 24);
  }

  get(key: string): Entry | undefined {
    const lines = this.#read();
    const line = lines.get(key);
    if (!line) return this.#fresh.get(key);
    lines.delete(key);
    lines.set(key, line);
    const split = line.indexOf("\t", key.length + 1);
    let keywords: string | undefined;
    return {
      keywords: () => (keywords ??= line.toString("utf8", key.length + 1, split)),
      facts: () => decode(JSON.parse(line.toString("utf8", split + 1))),
    };
  }

  put(key: string, entry: Entry): void {
    this.#fresh.set(key, entry);
  }

  /** Writes what is new. A graph built with `mentioning` indexes more as it is asked, so call this again at the end. */
  save(): void {
    if (this.#fresh.size === 0) return;
    const lines = this.#read();
    const added = [...this.#fresh].map(([key, entry]) => {
      const line = Buffer.from(
        `${key}\t${entry.keywords().replace(/[\t\n]/g, " ")}\t${JSON.stringify(encode(entry.facts()))}\n`,
      );
      lines.set(key, line);
      return line;
    });
    this.#fresh.clear();
    const all = [...lines.values()];
    const merges = this.#packs.length >= MAX_PACKS_PER_PROJECT || bytesOf(all) > this.limits.projectBytes;
    // Leaving room keeps the next run from merging again.
    const body = Buffer.concat(merges ? latest(all, this.limits.projectBytes * 0.75) : added);
    const pack = join(this.folder, `${this.#prefix}-${Date.now()}-${randomUUID()}.pack`);
    try {
      replacePrivateFile(pack, Buffer.concat([Buffer.from(sealOf(body)), body]));
      for (const old of merges ? this.#packs.splice(0) : []) rmSync(old, { force: true });
      this.#packs.push(pack);
      this.#prune();
    } catch {}
  }

  #read(): Map<string, Buffer> {
    if (this.#lines) return this.#lines;
    const lines = new Map<string, Buffer>();
    this.#lines = lines;
    for (const { file, name, bytes } of this.#listed().reverse()) {
      if (!name.startsWith(this.#prefix) || !name.endsWith(".pack")) continue;
      this.#packs.push(file);
      const body = bytes > 2 * this.limits.projectBytes ? undefined : bodyOf(file);
      for (let start = 0, end = 0; body && start < body.length; start = end) {
        end = body.indexOf(10, start) + 1 || body.length;
        lines.set(body.toString("latin1", start, body.indexOf(9, start)), body.subarray(start, end));
      }
    }
    return lines;
  }

  /** Newest first. */
  #listed(): { file: string; name: string; bytes: number; written: number }[] {
    try {
      const files = readdirSync(this.folder).flatMap((name) => {
        const file = join(this.folder, name);
        const stats = statSync(file, { throwIfNoEntry: false });
        return stats?.isFile() ? [{ file, name, bytes: stats.size, written: stats.mtimeMs }] : [];
      });
      return files.sort((a, b) => b.written - a.written);
    } catch {
      return [];
    }
  }

  #prune(): void {
    let kept = 0;
    for (const { file, bytes } of this.#listed()) {
      // A least size also bounds the number of files.
      kept += Math.max(bytes, this.limits.totalBytes / 500);
      if (kept > this.limits.totalBytes) rmSync(file, { force: true });
    }
  }
}

const sealOf = (body: Buffer) => `${FORMAT} ${body.length} ${crc32(body)}\n`;
const bytesOf = (lines: readonly Buffer[]) => lines.reduce((sum, { length }) => sum + length, 0);

function bodyOf(file: string): Buffer | undefined {
  try {
    const pack = readFileSync(file);
    const body = pack.subarray(pack.indexOf(10) + 1);
    return pack.toString("latin1", 0, pack.length - body.length) === sealOf(body) ? body : undefined;
  } catch {
    return undefined;
  }
}

function latest(lines: readonly Buffer[], maxBytes: number): Buffer[] {
  let bytes = 0;
  const isPastLimit = ({ length }: Buffer) => {
    bytes += length;
    return bytes > maxBytes;
  };
  return lines.slice(lines.findLastIndex(isPastLimit) + 1);
}

function encode(facts: FileFacts): StoredFacts {
  const flag = (value: boolean) => (value ? 1 : 0);
  const definitions = facts.definitions.map((fact): StoredDefinition => {
    const { name, kind, parent, startLine, endLine, start, end, returns, bases, owner, ownerName, namespace } = fact;
    const stored: StoredDefinition = [
      name,
      kind,
      parent,
      startLine,
      endLine,
      start,
      end,
      flag(fact.visible),
      flag(fact.calledFromOutside),
      flag(fact.local),
      fact.value ?? "",
    ];
    if (returns || bases || owner || namespace) stored[11] = { returns, bases, owner, ownerName, namespace };
    return stored;
  });
  return { ...facts, definitions };
}

function decode(stored: StoredFacts): FileFacts {
  const definitions = stored.definitions.map(
    ([
      name,
      kind,
      parent,
      startLine,
      endLine,
      start,
      end,
      visible,
      calledFromOutside,
      local,
      value,
      rest,
    ]): Definition => ({
      name,
      kind,
      parent,
      startLine,
      endLine,
      start,
      end,
      visible: visible === 1,
      calledFromOutside: calledFromOutside === 1,
      local: local === 1,
      value: value || undefined,
      returns: rest?.returns,
      bases: rest?.bases,
      owner: rest?.owner,
      ownerName: rest?.ownerName,
      namespace: rest?.namespace,
    }),
  );
  return { ...stored, definitions };
}
