// Which tree a receipt that is made afterwards binds. It is the code that the requirements were judged against.
import { type CodeOptions, codeAtHand } from "../../audit/requirements/code-at-hand.ts";
import { Git } from "../../git/git.ts";
import { resolveCommit } from "../../git/range.ts";
import { commitAt } from "../../git/status.ts";
import { workingTreeHash } from "../../git/tree-hash.ts";
import { repositoryRoot } from "../../git/worktrees.ts";
import { below, type InTree } from "./paths.ts";
import { changedFiles, compare, type Snapshot } from "./reconcile.ts";
import type { Files } from "./turn-events.ts";
import type { TurnReader } from "./turns.ts";

export type TreeSource = "working-tree" | "changed-since" | "closing-commit" | "checkpoint" | "named";

/** `elsewhere`: the session ran in another project. `changed`: the code has moved on. */
export type NoTree = "elsewhere" | "changed" | "no-git" | "no-commit";

export type BoundTree = { tree: string; commit: string | null; source: TreeSource; unfiltered?: number };

export type CodeBinding = { inTree: InTree } & ({ git: BoundTree; files?: Files } | { noTree: NoTree });

/** `named`: the user gave `options.at`, not a checkpoint. */
export function bindCode(reader: TurnReader, options: CodeOptions | undefined, named: boolean): CodeBinding {
  const { state } = reader.auditor;
  const inRoot = below(state.recording.ledger.root);
  const code = options && state.record ? codeAtHand(state, state.record, options) : "no-commit";
  if (typeof code === "string") return { inTree: inRoot, noTree: code };
  const inTree: InTree = (path) => code.paths.of(path);
  if (!code.commit && !repositoryRoot(code.directory)) return { inTree, noTree: "no-git" };

  const git = new Git(code.directory);
  const now = code.commit ? undefined : workingTreeHash(git);
  const after: Snapshot = now ?? { commit: code.commit, changes: new Map() };
  const start = options?.base ? resolveCommit(git, options.base) : commitAt(git, state.startedAt ?? "", after.commit);
  const changed = changedFiles(git, { commit: start ?? after.commit, changes: new Map() }, after);
  const ofCommit = named ? "named" : options?.at ? "checkpoint" : "closing-commit";
  return {
    inTree,
    git: {
      tree: now?.tree ?? git.text(["rev-parse", `${code.commit}^{tree}`]) ?? "",
      commit: after.commit ?? null,
      source: code.commit ? ofCommit : code.changedSince ? "changed-since" : "working-tree",
      unfiltered: now?.unfiltered.length || undefined,
    },
    files: changed && { ...compare(changed, reader.footprint, inTree), before: "unknown" },
  };
}
