// Which files changed while the agent worked, and which part of its record may account for them.
import { resolvePath } from "../../base/paths.ts";
import { Git } from "../../git/git.ts";
import type { TreeHash } from "../../git/tree-hash.ts";
import type { Baseline } from "./baseline.ts";
import { type Footprint, joinFootprints } from "./footprint.ts";
import { isDeclaredTurn, type Progress } from "./live-progress.ts";
import { below } from "./paths.ts";
import { changedFiles, compare } from "./reconcile.ts";
import type { Files } from "./turn-events.ts";
import type { Turn } from "./turns.ts";

/** The files were noted at the latest prompt that a hook heard. Turns may have followed it that none did. */
export function footprintSinceBaseline(read: readonly Turn[], progress: Progress): Footprint {
  const heard = progress.open.findLast(isDeclaredTurn)?.data.user_prompt_hash;
  const turns = read.filter((turn, at) => at === read.length - 1 || turn.number > progress.turn);
  const first = turns.findLastIndex(({ promptHash }) => heard !== undefined && promptHash === heard);
  return joinFootprints(turns.slice(Math.max(first, 0)).map(({ footprint }) => footprint));
}

/** Between a stop and the next turn the files are the user's, unless a hook sent the agent straight back. */
export function filesOf(
  top: string,
  baseline: Baseline | undefined,
  now: TreeHash,
  footprint: Footprint,
  continued?: boolean,
): Files | undefined {
  const changed = changedFiles(new Git(top), baseline ?? { commit: now.commit, changes: new Map() }, now);
  const known = baseline?.taken === "prompt" || (baseline !== undefined && continued === true);
  return (
    changed && { ...compare(changed, footprint, below(resolvePath("", top))), before: known ? "known" : "unknown" }
  );
}
