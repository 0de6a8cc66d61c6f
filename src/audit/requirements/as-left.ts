// Whether a working tree is still as a session left it. A file is if it is no younger than the session's end, or if its
// content fits the record, since a checkout makes every file young.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../base/collections.ts";
import { parentOf } from "../../base/paths.ts";
import { squeezed } from "../../base/text.ts";
import { commitTree } from "../../git/commit-tree.ts";
import type { Git } from "../../git/git.ts";
import { commitAt } from "../../git/status.ts";
import { isEdit, type Touch, type WorkRecord } from "../../requirements/record.ts";
import type { AuditState } from "../auditor.ts";
import { CLOCK_SLACK_MS } from "../live.ts";
import type { CodeAtHand } from "./code-at-hand.ts";

export function isAsLeft(
  { directory, tree, paths }: CodeAtHand,
  state: AuditState,
  record: WorkRecord,
  git?: Git,
): boolean {
  const ended = Date.parse(state.endedAt ?? "") + CLOCK_SLACK_MS;
  const isOlder = (path: string) => modifiedAt(join(directory, path)) <= ended;
  const edits = record.touches.filter(isEdit);
  const edited = groupBy(edits, ({ path }) => paths.of(path));
  let proven = 0;
  for (const [path, touches] of edited) {
    const last = touches.at(-1);
    if (!path || !last) continue;
    const file = tree.read([path]).get(path);
    const wasDeleted = last.action === "deleted";
    if (!file) {
      const isIgnored = () => git?.runOnTree(["check-ignore", "--quiet", "--", path]).ok;
      if (!wasDeleted && !isOlder(path) && !isOlder(parentOf(path)) && !isIgnored()) return false;
    } else if (
      isOlder(path) ||
      (!wasDeleted && "text" in file && fits(file.text, touches, state.history.files.get(last.path)?.latest))
    )
      proven++;
    else return false;
  }
  const then = git && commitAt(git, state.endedAt ?? "");
  const before = git && then ? commitTree(git, then) : undefined;
  // Without a commit from that time, the files that the session wrote are all that there is to go by.
  if (!before && proven > 0) return true;
  const isSame = (path: string) =>
    before?.blobIdOf?.(path) !== undefined && before.blobIdOf(path) === tree.blobIdOf?.(path);
  return tree.paths().every((path) => edited.has(path) || isSame(path) || isOlder(path));
}

function modifiedAt(file: string): number {
  try {
    return lstatSync(file).mtimeMs;
  } catch {
    return Number.NaN;
  }
}

/** Where the record lacks the whole text, every line that the edits left behind must be there. */
function fits(text: string, touches: readonly Touch[], latest: string | null | undefined): boolean {
  const now = squeezed(text);
  if (typeof latest === "string") return squeezed(latest) === now;
  let left = new Set<string>();
  for (const { action, added, removed, opaque } of touches) {
    if (opaque) return false;
    if (action !== "changed") left = new Set();
    for (const line of removed.split("\n")) left.delete(line);
    for (const line of added.split("\n")) left.add(line);
  }
  return [...left].every((line) => now.includes(squeezed(line)));
}
