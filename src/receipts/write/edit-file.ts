import { mkdirSync, readFileSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { causeOf, TickmarkError } from "../../base/errors.ts";
import { hashOf } from "../node-crypto.ts";
import { type Appender, beginStep, endStep, type StepOptions, type StepResult } from "./step.ts";

type Content = string | Uint8Array | null;

export interface FileEdit extends StepOptions {
  path: string;
  /** The new content, or a function from the present text to it. Null stands for no file. */
  content: Content | ((before: string | null) => Content);
}

/** A hash is null where there is no file, and absent where the edit failed before it was known. */
export interface EditResult extends StepResult {
  before?: string | null;
  after?: string | null;
}

const EMPTY = Buffer.alloc(0);
const hashOrNull = (bytes: Buffer | null) => bytes && hashOf(bytes);

function contentOf(file: string): Buffer | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new TickmarkError("it is not a regular file");
  return stats ? readFileSync(file) : null;
}

/** Of the one span that differs, so that no diff algorithm's choices enter it. */
function diffHash(before: Buffer, after: Buffer): string {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before[before.length - 1 - end] === after[after.length - 1 - end]) end++;
  const [removed, added] = [before.subarray(start, before.length - end), after.subarray(start, after.length - end)];
  return hashOf(Buffer.concat([Buffer.from(`${start} ${removed.length} ${added.length}\n`), removed, added]));
}

function newContent({ content }: FileEdit, before: Buffer | null): Buffer | null {
  // Strict decoding, since a replacement character written back would damage the file.
  const text = () => before && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(before);
  const wanted = typeof content === "function" ? content(text()) : content;
  return wanted === null ? null : Buffer.from(wanted);
}

/** In place, which keeps the file's mode and links. */
function write(file: string, before: Buffer | null, wanted: Buffer | null): void {
  if (wanted) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, wanted);
  } else if (before) unlinkSync(file);
}

export function editFile(writer: Appender, edit: FileEdit): EditResult {
  const directory = resolve(edit.directory ?? ".");
  const file = resolve(directory, edit.path);
  const path = relative(directory, file).replaceAll(sep, "/") || ".";
  const claim_seq = beginStep(writer, edit, { action: "edit_file", files: [path] });
  const hashes: { before?: string | null; expected?: string | null; after?: string | null; diff?: string } = {};
  let failure: StepResult["failure"];
  let message: string | undefined;
  try {
    const before = contentOf(file);
    hashes.before = hashOrNull(before);
    const wanted = newContent(edit, before);
    hashes.expected = hashOrNull(wanted);
    hashes.diff = diffHash(before ?? EMPTY, wanted ?? EMPTY);
    write(file, before, wanted);
    hashes.after = hashOrNull(contentOf(file));
    if (hashes.after !== hashes.expected) {
      failure = { error_type: "content_mismatch", message: "The file does not hold what was written." };
    }
  } catch (error) {
    message = `The edit failed: ${causeOf(error)}.`;
    // What the caller's function throws may quote the file, so the receipt does not repeat it.
    const isOurs = error instanceof TickmarkError || (error instanceof Error && "syscall" in error);
    failure = { error_type: "edit_failed", message: isOurs ? message : "The new content could not be made." };
  }
  const { before, expected, after, diff } = hashes;
  const result = endStep(
    writer,
    edit,
    {
      claim_seq,
      venue: "filesystem",
      request: { path, pre_edit_hash: before, diff_hash: diff },
      response: { status: failure ? "failed" : after ? "written" : "deleted", post_edit_hash: after },
    },
    { match: { kind: "file_edit", path, expected_hash: expected, actual_hash: after }, failure },
  );
  return { ...result, before, after, failure: failure && { ...failure, message: message ?? failure.message } };
}
