// How the files stood when a turn began. It is kept beside the live receipt, since it names the user's own changes.

import { readFileSync } from "node:fs";
import { TickmarkError } from "../../base/errors.ts";
import { asList, asObject, asString, tryParse } from "../../base/json.ts";
import { replacePrivateFile } from "../../base/private-file.ts";
import { Git } from "../../git/git.ts";
import { type TreeHash, workingTreeHash } from "../../git/tree-hash.ts";
import { repositoryRoot } from "../../git/worktrees.ts";
import { GIT_ID } from "../format/events.ts";
import type { Snapshot } from "./reconcile.ts";

const VERSION = 1;

export interface Baseline extends Snapshot {
  taken: "prompt" | "stop";
}

/** Undefined outside git, and when git cannot read the files. A receipt without a tree is better than none. */
export function treeNow(directory: string): TreeHash | undefined {
  const top = repositoryRoot(directory);
  try {
    return top ? workingTreeHash(new Git(top)) : undefined;
  } catch (error) {
    if (error instanceof TickmarkError) return undefined;
    throw error;
  }
}

export function saveBaseline(receipt: string, taken: Baseline["taken"], files: Snapshot | undefined): void {
  const stored = files && { taken, commit: files.commit, changes: [...files.changes] };
  replacePrivateFile(`${receipt}.before`, JSON.stringify({ version: VERSION, ...stored }));
}

export function loadBaseline(receipt: string): Baseline | undefined {
  let text: string;
  try {
    text = readFileSync(`${receipt}.before`, "utf8");
  } catch {
    return undefined;
  }
  const { version, taken, commit, changes } = asObject(tryParse(text));
  if (version !== VERSION || (taken !== "prompt" && taken !== "stop")) return undefined;
  const pairs = asList(changes).map(asList);
  return {
    taken,
    commit: GIT_ID.exec(asString(commit) ?? "")?.[0],
    changes: new Map(pairs.map(([path, blob]) => [String(path), asString(blob) ?? null])),
  };
}
