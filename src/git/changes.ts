import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, TickmarkError } from "../base/errors.ts";
import { hashText } from "../base/text.ts";
import { readBlobs } from "./blobs.ts";
import type { Git } from "./git.ts";
import type { Range } from "./range.ts";

/** One file's two versions. A version is absent when the file did not exist. */
interface FileVersions {
  path: string;
  previousPath?: string;
  before?: string;
  after?: string;
}

export interface Changes {
  files: FileVersions[];
  skipped: { path: string; reason: string }[];
}

/** A side is a blob's id, `WORKING_TREE`, or absent. */
interface Entry {
  path: string;
  previousPath?: string;
  before?: string;
  after?: string;
}

type Content = { text: string | undefined } | { reason: string };

const WORKING_TREE = "working tree";
const MAX_FILE_BYTES = 1_000_000;
const TOO_LARGE = { reason: "larger than 1 MB" };
const DIFF = "--raw -z --no-abbrev --find-renames --no-ext-diff --no-textconv --ignore-submodules".split(" ");

/** The regular files that differ over `range`. `git` must stand at the top of the repository. */
export function readChanges(git: Git, range: Range): Changes {
  const entries = listEntries(git, range);
  const ids = entries.flatMap(({ before, after }) => [before, after].filter(isBlobId));
  const blobs = readBlobs(git, ids, MAX_FILE_BYTES);
  const read = (side: string | undefined, path: string): Content => {
    if (side === undefined) return { text: undefined };
    if (side === WORKING_TREE) return readWorkingFile(join(git.directory, path));
    const blob = blobs.get(side);
    if (blob === undefined) return { reason: "its content is not in this clone" };
    return blob === "too large" ? TOO_LARGE : decode(blob);
  };
  const changes: Changes = { files: [], skipped: [] };
  for (const entry of entries) {
    const { path, previousPath } = entry;
    const [before, after] = [read(entry.before, path), read(entry.after, path)];
    if ("reason" in after) changes.skipped.push({ path, reason: after.reason });
    else if ("reason" in before) changes.skipped.push({ path, reason: before.reason });
    else if (before.text !== after.text || previousPath)
      changes.files.push({ path, previousPath, before: before.text, after: after.text });
  }
  return { ...changes, files: withUnstagedRenames(changes.files) };
}

function isBlobId(side: string | undefined): side is string {
  return side !== undefined && side !== WORKING_TREE;
}

function listEntries(git: Git, { from, to }: Range): Entry[] {
  if (to) return parseRaw(fieldsOf(git.run(["diff-tree", "-r", ...DIFF, from, to, "--"])));
  const tracked = parseRaw(fieldsOf(git.runOnTree(["diff-index", ...DIFF, from, "--"])));
  const entries = new Map(tracked.map((entry) => [entry.path, entry]));
  for (const path of fieldsOf(git.runOnTree(["ls-files", "-z", "--others", "--exclude-standard"]))) {
    // A trailing slash marks a nested repository. A file dropped from the index is both deleted and untracked.
    if (!path.endsWith("/")) entries.set(path, { ...entries.get(path), path, after: WORKING_TREE });
  }
  return [...entries.values()];
}

function fieldsOf({ ok, stdout, stderr }: ReturnType<Git["run"]>): string[] {
  if (!ok) throw new TickmarkError(`git could not list the changes: ${stderr.split("\n", 1)[0]}`);
  return stdout.toString().split("\0").filter(Boolean);
}

function parseRaw(fields: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  for (let index = 0; index < fields.length; ) {
    const [oldMode, newMode, oldId, newId, status] = (fields[index++] ?? "").slice(1).split(" ");
    const previousPath = status?.startsWith("R") ? fields[index++] : undefined;
    const path = fields[index++] ?? "";
    const [before, after] = [sideOf(oldMode, oldId), sideOf(newMode, newId)];
    if (before || after) entries.push({ path, previousPath, before, after });
  }
  return entries;
}

/** Links and submodules count as no file. Git gives an id of zeros for a file that is not staged. */
function sideOf(mode = "", id = ""): string | undefined {
  if (!mode.startsWith("100")) return undefined;
  return /^0+$/.test(id) ? WORKING_TREE : id;
}

function readWorkingFile(file: string): Content {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile()) return { reason: stats.isSymbolicLink() ? "a symbolic link" : "not a regular file" };
    return stats.size > MAX_FILE_BYTES ? TOO_LARGE : decode(readFileSync(file));
  } catch (error) {
    return { reason: causeOf(error) };
  }
}

/** Line endings are made uniform, since git may convert them on checkout. */
function decode(bytes: Buffer): Content {
  return bytes.includes(0) ? { reason: "a binary file" } : { text: bytes.toString().replaceAll("\r\n", "\n") };
}

/** Git cannot see that an untracked file is a deleted one under a new name. */
function withUnstagedRenames(files: FileVersions[]): FileVersions[] {
  const deleted = new Map<number, FileVersions>();
  for (const file of files) if (file.before && file.after === undefined) deleted.set(hashText(file.before), file);
  if (deleted.size === 0) return files;
  const renamed = new Set<FileVersions>();
  const paired = files.map((file) => {
    const origin = file.after && file.before === undefined ? deleted.get(hashText(file.after)) : undefined;
    if (!origin || origin.before !== file.after || renamed.has(origin)) return file;
    renamed.add(origin);
    return { ...file, previousPath: origin.path, before: origin.before };
  });
  return paired.filter((file) => !renamed.has(file));
}
