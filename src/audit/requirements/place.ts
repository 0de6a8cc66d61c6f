import { isWithin, resolvePath } from "../../base/paths.ts";
import { ownWorktree, repositoryRoot } from "../../git/worktrees.ts";
import type { AuditState } from "../auditor.ts";
import type { CodeOptions } from "./code-at-hand.ts";

/** The top of the working tree, or the plain folder, in which the session ran, if that is this project's. */
export function sessionTop({ recording: { ledger } }: AuditState, directory: string): string | undefined {
  const repository = repositoryRoot(directory);
  if (repository) return ownWorktree(repository, ledger.root);
  return ledger.root && isWithin(resolvePath("", directory), ledger.root) ? directory : undefined;
}

export function isElsewhere(state: AuditState, { directory, elsewhere, at }: CodeOptions): boolean {
  return !elsewhere && !at && sessionTop(state, directory) === undefined;
}
