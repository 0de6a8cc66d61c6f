// What the receipts branch holds, and where. This is a stored format: docs/receipt-sharing.md specifies it.
import * as v from "valibot";
import { TickmarkError } from "../../base/errors.ts";
import { asObject, tryParse } from "../../base/json.ts";
import { readBlobs } from "../../git/blobs.ts";
import type { Git } from "../../git/git.ts";
import { type Copy, outputOf } from "./branch.ts";

const LAYOUT_VERSION = 1;
export const LAYOUT_FILE = { path: "layout.json", text: `{"tickmark_receipts":${LAYOUT_VERSION}}\n` };

/** Hosts start to refuse files not far above this. */
export const MAX_STORED_MIB = 48;
const MAX_RECORD_BYTES = 4096;

const Hash = v.pipe(v.string(), v.regex(/^sha256:[0-9a-f]{64}$/));
const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(1));
const AnchorRecord = v.object({
  events: Count,
  head: Hash,
  merkle_root: Hash,
  tree: v.nullable(v.string()),
  anchored_at: Count,
});
export type AnchorRecord = v.InferOutput<typeof AnchorRecord>;

const fannedOut = (hex: string) => `${hex.slice(0, 2)}/${hex}`;

/** A chain's `id` is the hash of its first event, in hex. */
export const receiptPath = (id: string) => `chains/${fannedOut(id)}/receipt.jsonl`;
export const recordPath = (id: string) => `chains/${fannedOut(id)}/anchor.json`;
export const treeFolder = (tree: string) => `trees/${fannedOut(tree)}/`;
export const treePath = (tree: string, id: string) => `${treeFolder(tree)}${id}.jsonl`;

/** The chain of which `path` holds a version, if it does. */
export function chainAt(path: string): string | undefined {
  return /^(?:chains\/\w\w|trees\/\w\w\/\w+)\/([0-9a-f]{64})(?:\/receipt)?\.jsonl$/.exec(path)?.[1];
}

/** Refuses a branch of the same name that is something else, or that a later release wrote. */
export function checkLayout(git: Git, { name, commit }: Copy): void {
  const text = storedFile(git, commit, LAYOUT_FILE.path)?.toString() ?? "";
  const version = asObject(tryParse(text)).tickmark_receipts;
  if (version === LAYOUT_VERSION) return;
  throw new TickmarkError(
    typeof version === "number"
      ? `The branch ${name} has layout version ${version}, and this tickmark knows only ${LAYOUT_VERSION}. Upgrade tickmark.`
      : `The branch ${name} is not a receipts branch: it has no valid ${LAYOUT_FILE.path}. Rename it.`,
  );
}

export function storedFile(git: Git, commit: string, path: string): Buffer | undefined {
  const [file] = filesUnder(git, commit, path);
  return file?.path === path ? storedBlob(git, file) : undefined;
}

export interface StoredFile {
  path: string;
  blob: string;
}

export function filesUnder(git: Git, commit: string, path: string): StoredFile[] {
  const listing = outputOf(git, ["ls-tree", "-z", "--full-tree", commit, "--", path]);
  return [...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g)].map(([, blob = "", path = ""]) => ({ blob, path }));
}

export function storedBlob(git: Git, { blob, path }: StoredFile): Buffer {
  const content = readBlobs(git, [blob], MAX_STORED_MIB << 20).get(blob);
  if (content === "too large") throw new TickmarkError(`${path} on the receipts branch is over ${MAX_STORED_MIB} MiB.`);
  if (!content)
    throw new TickmarkError(`This partial clone lacks ${path}. Fetch the receipts branch without a filter.`);
  return content;
}

/**
 * Every head ever recorded for a chain, shortest first. The history is read and not only the tips, so that it takes a
 * forced push to withdraw a head, and not just another commit.
 */
export function recordsOf(git: Git, commits: readonly string[], id: string): AnchorRecord[] {
  if (commits.length === 0) return [];
  const path = recordPath(id);
  const log = ["log", "--full-history", "--diff-merges=separate", "--root", "--raw", "--no-abbrev", "--format="];
  const plain = ["--no-renames", "--no-follow", "--no-color", "--no-ext-diff", "--no-textconv"];
  const changes = outputOf(git, [...log, ...plain, ...commits, "--", path]);
  const blobs = [...new Set([...changes.matchAll(/^:\d+ 100\d+ \w+ (\w+) /gm)].map(([, blob = ""]) => blob))];
  const contents = readBlobs(git, blobs, MAX_RECORD_BYTES);
  return blobs
    .map((blob) => {
      const record = v.safeParse(AnchorRecord, tryParse(contents.get(blob)?.toString() ?? ""));
      if (record.success) return record.output;
      throw new TickmarkError(`A version of ${path} on the receipts branch (blob ${blob}) is missing or damaged.`);
    })
    .sort((one, other) => one.events - other.events);
}
