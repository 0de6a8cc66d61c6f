// Compares the files that git shows as changed with those that the record accounts for.
import { safeText } from "../../base/mask.ts";
import type { Git } from "../../git/git.ts";
import { changesBetween, type TreeHash } from "../../git/tree-hash.ts";
import { type Cause, causeFor, type Footprint, isNamed } from "./footprint.ts";
import type { InTree } from "./paths.ts";

/** The files at one moment: a commit, and what differs from it. */
export type Snapshot = Pick<TreeHash, "commit" | "changes">;

export interface Comparison {
  /** Changed files that the record names. */
  named: number;
  /** Changed files that it does not name, but that one of its commands may have written. */
  indirect: { path: string; cause: Cause }[];
  /** The other changed files. */
  rest: string[];
}

/** Each file that differs, and whether it is new. Undefined when git lacks one of the commits. */
export function changedFiles(git: Git, before: Snapshot, after: Snapshot): Map<string, boolean> | undefined {
  const empty = () => git.run(["hash-object", "-t", "tree", "--stdin"], "").stdout.toString().trim();
  const [from, to] = [before.commit ?? empty(), after.commit ?? empty()];
  const [forward, backward] =
    from === to ? [new Map(), new Map()] : [changesBetween(git, from, to), changesBetween(git, to, from)];
  if (!forward || !backward) return undefined;
  // Undefined stands for a blob that both commits share.
  const blob = ({ changes }: Snapshot, committed: Snapshot["changes"], path: string) =>
    changes.has(path) ? changes.get(path) : committed.get(path);
  const paths = [...new Set([...before.changes.keys(), ...after.changes.keys(), ...forward.keys()])]
    .filter((path) => blob(before, backward, path) !== blob(after, forward, path))
    .sort();
  const tracked = new Set(
    paths.length ? git.run(["ls-tree", "-rz", "--name-only", from]).stdout.toString().split("\0") : [],
  );
  return new Map(
    paths.map((path) => [path, before.changes.has(path) ? before.changes.get(path) === null : !tracked.has(path)]),
  );
}

export function compare(changed: ReadonlyMap<string, boolean>, footprint: Footprint, inTree: InTree): Comparison {
  const named = new Set([...footprint.named].flatMap((path) => inTree(path) || []));
  const comparison: Comparison = { named: 0, indirect: [], rest: [] };
  for (const [path, isNew] of changed) {
    const cause = causeFor(footprint.causes, path, isNew);
    if (isNamed(named, path)) comparison.named++;
    else if (cause) comparison.indirect.push({ path: safeText(path), cause });
    else comparison.rest.push(safeText(path));
  }
  return comparison;
}
