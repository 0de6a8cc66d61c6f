import { TickmarkError } from "../../base/errors.ts";
import { asList, asNumber, asString, isObject, type JsonObject, tryParse } from "../../base/json.ts";
import { objectsIn, stringIn } from "../common/values.ts";
import { type Folder, readFiles } from "./blobs.ts";

const MAX_METADATA_BYTES = 16 << 20;
const METADATA = "metadata.json";

export interface CheckpointSession {
  /** The id of the checkpoint that holds it. */
  checkpoint: string;
  /** As Entire names it: "Claude Code", "Codex". */
  agent?: string;
  id?: string;
  /** ISO 8601. */
  createdAt?: string;
  /** From the top of the repository, and only those of this checkpoint's share. */
  filesTouched: string[];
  /** The transcript holds the whole session so far. This checkpoint's share begins on this line, counted from 1. */
  startLine: number;
}

export interface StoredSession {
  session: CheckpointSession;
  folder: Folder;
  /** "0/" and so on, or "" in the first layout. */
  prefix: string;
  /** `startLine` in the normalised transcript. */
  normalisedStartLine: number;
}

export function sessionsIn(folder: Folder): StoredSession[] {
  const [root = {}] = folder.files.has(METADATA) ? parsed(folder, [METADATA]) : [];
  const prefixes = sessionPrefixes(folder, root);
  if (!prefixes.length) throw new TickmarkError(`Checkpoint ${folder.id} holds no session.`);
  const described = prefixes.filter((prefix) => folder.files.has(prefix + METADATA));
  const records = parsed(
    folder,
    described.map((prefix) => prefix + METADATA),
  );
  return prefixes.map((prefix) => {
    const own = records[described.indexOf(prefix)] ?? {};
    const session = {
      checkpoint: folder.id,
      agent: asString(own.agent),
      id: asString(own.session_id),
      createdAt: asString(own.created_at),
      filesTouched: asList(own.files_touched).flatMap((path) => asString(path) ?? []),
      startLine: lineAfter(own.checkpoint_transcript_start ?? own.transcript_lines_at_start),
    };
    return { session, folder, prefix, normalisedStartLine: lineAfter(own.compact_transcript_start) };
  });
}

/** The root's list may skip numbers, and folders that it does not list are left over from earlier writes. */
function sessionPrefixes({ files }: Folder, root: JsonObject): string[] {
  const present = new Set([...files.keys()].flatMap((path) => /^\d+\//.exec(path) ?? []));
  const listed = objectsIn(root.sessions)
    .map((entry) => `${stringIn(entry, "metadata transcript")?.split("/").at(-2)}/`)
    .filter((prefix) => present.has(prefix));
  if (listed.length) return [...new Set(listed)];
  const numbered = [...present].sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10));
  return files.has("full.jsonl") || files.has("full.log") ? [...numbered, ""] : numbered;
}

function parsed(folder: Folder, paths: readonly string[]): JsonObject[] {
  return readFiles(folder, paths, MAX_METADATA_BYTES).map((bytes, index) => {
    const value = tryParse(bytes.toString().trim());
    if (isObject(value)) return value;
    throw new TickmarkError(
      `${paths[index]} of checkpoint ${folder.id} is damaged: it is not a JSON object. "git show ${folder.files.get(paths[index] ?? "")}" prints it.`,
    );
  });
}

function lineAfter(offset: unknown): number {
  return Math.max(Math.floor(asNumber(offset) ?? 0), 0) + 1;
}
