import { isWithin, relativePath } from "../base/paths.ts";
import type { Edit, Ledger } from "../evidence/ledger.ts";
import type { WorkStatus } from "./report.ts";

export function workStatus(ledger: Ledger): WorkStatus {
  const done = ledger.git.filter(({ outcome }) => outcome === "succeeded");
  const commits = done.filter(({ kind }) => kind === "commit");
  const pullRequests = new Map<number | undefined, WorkStatus["pullRequests"][number]>();
  for (const { pr } of done) {
    if (pr?.action !== "created" && pr?.action !== "merged") continue;
    const number = pr.number ?? [...pullRequests.keys()].at(-1);
    pullRequests.set(number, { number, url: pr.url ?? pullRequests.get(number)?.url, state: pr.action });
  }
  const committed = commits.at(-1)?.order ?? 0;
  const { status } = ledger;
  const shown = status && committed && status.order > committed ? status.modified : [];
  const leftOut = editedSince(ledger, 0).filter((path) => shown.includes(path));
  return {
    branch: ledger.branch,
    commits: commits.map(({ hash, at }) => ({ hash, line: at.line })),
    pushed: pushState(ledger, committed),
    pullRequests: [...pullRequests.values()],
    uncommitted: [
      ...new Set([...editedSince(ledger, Math.max(committed, status?.clean ? status.order : 0)), ...leftOut]),
    ],
  };
}

function pushState({ git, status }: Ledger, committed: number): WorkStatus["pushed"] {
  const pushes = git.filter(({ kind, order }) => kind === "push" && order > committed);
  if (pushes.some(({ outcome }) => outcome === "succeeded")) return "yes";
  if (!committed && !pushes.length) return undefined;
  if (status?.ahead === 0 && status.order > committed) return "yes";
  return pushes.some(({ outcome }) => outcome === "unknown") ? "unknown" : "no";
}

function editedSince({ edits, root }: Ledger, order: number): string[] {
  const byPath = new Map<string, Edit[]>();
  for (const edit of edits) {
    if (
      edit.order <= order ||
      edit.sweep ||
      !isWithin(root, edit.path) ||
      /\.(?:log|out)$|\/(?:\.git|node_modules)\//.test(edit.path)
    )
      continue;
    const known = byPath.get(edit.path);
    if (known) known.push(edit);
    else byPath.set(edit.path, [edit]);
  }
  const undone = (list: readonly Edit[]) =>
    list[0]?.before === list.at(-1)?.after && list.some(({ before, after }) => before !== after);
  // Most deletions of files that were never edited are of build output and scratch files.
  const onlyCleared = (path: string, list: readonly Edit[]) =>
    list.at(-1)?.action === "deleted" && (list.length > 1 || !/\.\w+$/.test(path));
  return [...byPath]
    .filter(([path, list]) => !undone(list) && !onlyCleared(path, list))
    .map(([path]) => relativePath(root, path));
}
