// Reading the branch: the receipt for a tree.
import type { Git } from "../../git/git.ts";
import { BRANCH, type Copy, copiesOf } from "./branch.ts";
import { chainAt, checkLayout, filesUnder, recordsOf, storedBlob, treeFolder } from "./layout.ts";
import { defaultRemote, remoteNames } from "./remote.ts";

export interface StoredReceipt {
  /** `BRANCH:PATH`, as `git show` takes it. */
  name: string;
  blob: string;
  read(): Buffer;
}

/** The tips of the local branch and of every fetched copy. */
export function readableCopies(git: Git): Copy[] {
  const copies = copiesOf(git);
  for (const copy of copies) checkLayout(git, copy);
  return copies;
}

export function fetchAdvice(git: Git): string {
  const remote = defaultRemote(remoteNames(git));
  // A clone of a single branch makes no remote-tracking ref unless it is told to.
  return `To get what others have shared, run "git fetch ${remote} ${BRANCH}:refs/remotes/${remote}/${BRANCH}".`;
}

/** One receipt for each chain that binds the tree, the last one anchored first. */
export function receiptsFor(git: Git, tree: string): StoredReceipt[] {
  const found = readableCopies(git).flatMap((copy) =>
    filesUnder(git, copy.commit, treeFolder(tree)).flatMap((file) => {
      const id = chainAt(file.path);
      return id ? { id, copy, file } : [];
    }),
  );
  const ranked = found
    .map((each) => {
      const records = found.length > 1 ? recordsOf(git, [each.copy.commit], each.id) : [];
      return { ...each, time: records.findLast((record) => record.tree === tree)?.anchored_at ?? 0 };
    })
    .sort((one, other) => other.time - one.time);
  return ranked
    .filter(({ id }, index) => ranked.findIndex((other) => other.id === id) === index)
    .map(({ copy, file }) => ({
      name: `${copy.name}:${file.path}`,
      blob: file.blob,
      read: () => storedBlob(git, file),
    }));
}
