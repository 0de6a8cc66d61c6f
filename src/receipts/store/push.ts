// Sharing the branch. What others added is merged in, and nothing of theirs is replaced by anything but its continuation.
import { TickmarkError } from "../../base/errors.ts";
import type { Git } from "../../git/git.ts";
import { advance, BRANCH, type FileChange, isAncestor, outputOf, refuseIfCheckedOut, writeCommit } from "./branch.ts";
import { chainAt, checkLayout, receiptPath, recordPath, type StoredFile, storedBlob } from "./layout.ts";
import { continues, outlineOf } from "./outline.ts";
import { fetchTip, pushBranch, type Remote } from "./remote.ts";

const MAX_ATTEMPTS = 8;

/** Merges the remote's branch into the local one. Returns the remote's tips, one for each of its URLs. */
export async function pullReceipts(git: Git, remote: Remote): Promise<string> {
  refuseIfCheckedOut(git);
  const name = `${remote.name}/${BRANCH}`;
  const tips = remote.urls.map((url) => fetchTip(git, url));
  for (const theirs of tips) {
    if (!theirs) continue;
    checkLayout(git, { name, commit: theirs });
    await advance(git, async (ours) => {
      if (!ours) return theirs;
      if (isAncestor(git, theirs, ours)) return ours;
      checkLayout(git, { name: BRANCH, commit: ours });
      if (isAncestor(git, ours, theirs)) return theirs;
      return writeCommit(
        git,
        [theirs, ours],
        await ourAdditions(git, ours, theirs, name),
        `Merge the receipts of ${name}`,
      );
    });
  }
  return tips.join();
}

/** `pulled` is what `pullReceipts` returned. A push that loses a race with someone else's is merged and tried again. */
export async function pushReceipts(git: Git, remote: Remote, pulled: string): Promise<void> {
  for (let attempt = 1, seen = pulled; ; attempt++) {
    const failure = pushBranch(git, remote);
    if (!failure) return;
    const now = await pullReceipts(git, remote);
    if (now === seen || attempt === MAX_ATTEMPTS)
      throw new TickmarkError(
        `${failure.message}\nThe receipt is anchored on the local branch. Run this again to push it.`,
      );
    seen = now;
  }
}

async function ourAdditions(git: Git, ours: string, theirs: string, name: string): Promise<FileChange[]> {
  const listing = outputOf(git, [
    "diff-tree",
    "-r",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--diff-filter=AM",
    theirs,
    ours,
  ]);
  // Only files of the layout are carried over, and their names need no quoting.
  const files = [...listing.matchAll(/:\d+ 100644 (\w+) (\w+) ([AM])\0((?:chains|trees)\/[\w./]+)\0/g)].map(
    ([, theirBlob = "", blob = "", status, path = ""]) => ({ path, blob, theirBlob, isNew: status === "A" }),
  );
  const ahead: typeof files = [];
  for (const file of files) {
    const { path, theirBlob, isNew } = file;
    if (isNew || (chainAt(path) && (await isAhead(git, file, { path, blob: theirBlob }, name)))) ahead.push(file);
  }
  // A chain's record goes with its receipt.
  const records = ahead.flatMap(({ path, isNew }) => {
    const id = chainAt(path);
    return id && !isNew && path === receiptPath(id) ? recordPath(id) : [];
  });
  return [...ahead, ...files.filter(({ path }) => records.includes(path))].map(({ path, blob }) => ({ path, blob }));
}

async function isAhead(git: Git, ourFile: StoredFile, theirFile: StoredFile, name: string): Promise<boolean> {
  const ours = await outlineOf(storedBlob(git, ourFile), `${BRANCH}:${ourFile.path}`);
  const theirs = await outlineOf(storedBlob(git, theirFile), `${name}:${theirFile.path}`);
  if (continues(theirs, ours)) return false;
  if (continues(ours, theirs)) return true;
  throw new TickmarkError(
    `${BRANCH} and ${name} hold different versions of ${ourFile.path}, and neither continues the other. Nothing was ` +
      `pushed. To give up the local version, run "git branch -m ${BRANCH} ${BRANCH}-old" and anchor again what you still need.`,
  );
}
