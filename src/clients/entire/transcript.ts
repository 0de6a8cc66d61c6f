// A session's transcript, put together from a checkpoint's files.
import { createHash } from "node:crypto";
import { TickmarkError } from "../../base/errors.ts";
import { asList, asObject, tryParse } from "../../base/json.ts";
import { countLines, firstDocument, mayBeDocument } from "../../session/json-document.ts";
import { streamBytes } from "../read-session.ts";
import { attempt, chunkPaths, type Folder, readFiles } from "./blobs.ts";
import type { StoredSession } from "./metadata.ts";

const MAX_TRANSCRIPT_BYTES = 256 << 20;
const MAX_HASH_BYTES = 1 << 20;
const NATIVE = ["full.jsonl", "full.log", "raw_transcript"];
const NORMALISED = "transcript.jsonl";
const NEWLINE = Buffer.from("\n");

export interface StoredTranscript {
  name: string;
  bytes: Buffer;
  startLine: number;
  warnings: string[];
}

export function hasTranscript({ folder, prefix }: StoredSession): boolean {
  return [...NATIVE, NORMALISED].some((name) => folder.files.has(prefix + name));
}

/** The agent's own transcript where it can be read, and otherwise Entire's normalised one. */
export function transcriptOf(stored: StoredSession): StoredTranscript {
  const { folder, prefix, normalisedStartLine: startLine } = stored;
  const native = attempt(() => nativeTranscript(stored));
  if (!(native instanceof TickmarkError)) return native;
  const normalised = folder.files.has(prefix + NORMALISED) && attempt(() => readable(folder, prefix + NORMALISED));
  if (!normalised || normalised instanceof TickmarkError) throw native;
  const warning = `${native.message.split("\n", 1)[0]} The normalised transcript was read instead, which shows less.`;
  return { ...normalised, startLine, warnings: [warning] };
}

export function readJoined(folder: Folder, path: string): { bytes: Buffer; exact: boolean } {
  const chunks = readFiles(folder, chunkPaths(folder, path), MAX_TRANSCRIPT_BYTES);
  const merged = chunks.length > 1 ? mergedDocuments(chunks) : undefined;
  const bytes = merged ?? Buffer.concat(chunks.flatMap((chunk, index) => (index ? [NEWLINE, chunk] : [chunk])));
  return { bytes, exact: !merged };
}

function nativeTranscript({ folder, prefix, session }: StoredSession): StoredTranscript {
  const file = NATIVE.find((name) => folder.files.has(prefix + name));
  if (!file) throw new TickmarkError(`Checkpoint ${folder.id} holds no transcript in the agent's own format.`);
  const { name, bytes, exact } = readable(folder, prefix + file);
  const hashFile = prefix + (file === "raw_transcript" ? "raw_transcript_hash.txt" : "content_hash.txt");
  const warnings = exact && folder.files.has(hashFile) ? hashWarnings(folder, hashFile, bytes) : [];
  const startLine = lineOfStart(bytes, session.startLine);
  if (!startLine) warnings.push(`Checkpoint ${folder.id} says that its share begins after the transcript's end.`);
  return { name, bytes, startLine: startLine ?? 1, warnings };
}

/** Throws unless some client's reader takes the file. */
function readable(folder: Folder, path: string) {
  const name = `${path} of checkpoint ${folder.id}`;
  const joined = readJoined(folder, path);
  let recognised = false;
  const event = () => {
    recognised = true;
  };
  streamBytes(name, joined.bytes, { event, unread() {}, wantsRead: () => false }, { finished: () => recognised });
  return { name, ...joined };
}

function hashWarnings(folder: Folder, path: string, bytes: Buffer): string[] {
  const recorded = attempt(() => readFiles(folder, [path], MAX_HASH_BYTES).join("").trim());
  if (recorded instanceof TickmarkError) return [recorded.message];
  if (recorded === `sha256:${createHash("sha256").update(bytes).digest("hex")}`) return [];
  const excuse = bytes.includes("REDACTED") ? " Redacting it after it was hashed has that effect." : "";
  return [`The transcript of checkpoint ${folder.id} does not match its recorded hash.${excuse}`];
}

/** The chunks of a document are documents, each with some of the messages. */
function mergedDocuments(chunks: readonly Buffer[]): Buffer | undefined {
  const documents = [];
  for (const chunk of chunks) {
    const document = asObject(tryParse(chunk.toString()));
    if (!Array.isArray(document.messages)) return undefined;
    documents.push(document);
  }
  // Gemini CLI's chunks have lost the header by which its documents are known.
  const header = documents[0]?.info ? documents[0] : { projectHash: "", ...documents[0] };
  return Buffer.from(JSON.stringify({ ...header, messages: documents.flatMap(({ messages }) => asList(messages)) }));
}

/** In a document, Entire counts messages rather than lines. Undefined when the transcript is too short. */
function lineOfStart(bytes: Buffer, start: number): number | undefined {
  const document = start > 1 && mayBeDocument(bytes) ? firstDocument(bytes) : undefined;
  const { messages } = asObject(typeof document === "object" && document.root);
  if (typeof document !== "object" || !Array.isArray(messages))
    return start > countLines(bytes) + 1 ? undefined : start;
  return document.lineOf(messages[start - 1], start);
}
