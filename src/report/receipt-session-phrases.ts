// What a seal says of an agent's session, beyond its hashes. The page runs this in the browser.
import { asList, asNumber, asObject, asString } from "../base/json.ts";
import { clipped, listed } from "../base/text.ts";
import type { Bindings, Digest } from "../receipts/format/events.ts";

export const PARTIAL = "Part of the session could not be read, so verdicts may be missing.";

const TREES = new Map<unknown, string>([
  ["stop", "The tree is the working tree at the end of the turn."],
  ["working-tree", "The tree is the working tree when the receipt was made, which looked as the session left it."],
  ["changed-since", "The tree is the working tree when the receipt was made. It had changed since the session."],
  ["closing-commit", "The tree is that of the session's last commit."],
  ["checkpoint", "The tree is that of the checkpoint's commit."],
  ["named", "The tree is that of a commit which the author named. The session may have left another."],
]);

const NO_TREES = new Map<unknown, string>([
  ["elsewhere", "the session ran in another folder"],
  ["no-git", "the project is not in git, or git could not read it"],
  ["no-commit", "no commit names the checkpoint"],
]);

export function treePhrase(source: unknown, noTree: unknown, requirements: Digest | undefined): string {
  const [tree, reason] = [TREES.get(source), NO_TREES.get(noTree)];
  const phrase = tree ?? (reason && `No tree is bound: ${reason}.`);
  return phrase ? `${phrase}${requirements ? "" : " No requirement was checked."}` : "";
}

export function filesPhrase(files: unknown): string {
  const sentence = (lead: string, paths: unknown) => {
    const names = asList(paths).map((path) => clipped(asString(path) ?? "?", 200));
    return names.length ? [`${lead}: ${listed(names, 5)}.`] : [];
  };
  const { indirect, unattributed } = asObject(files);
  return [
    ...sentence("Changed without an edit on record, perhaps by the session's commands", indirect),
    ...sentence("Changed, but it is not known whether by the session", unattributed),
  ].join(" ");
}

function checksPhrase(checks: unknown): string {
  const phrases = asList(checks)
    .slice(0, 6)
    .map(asObject)
    .map(({ kind, result, freshness, partial }) => {
      const doubts = [partial && "in part", result === "passed" && freshness !== "fresh" && freshness];
      return [kind, result, ...doubts.map((doubt) => asString(doubt) && `(${doubt})`)]
        .flatMap((word) => clipped(asString(word) ?? "", 20).replace("-", " ") || [])
        .join(" ");
    });
  return phrases.join(" · ");
}

function unreadPhrase(unread: unknown): string {
  const gaps = Object.entries(asObject(unread)).slice(0, 12);
  return gaps.map(([reason, count]) => `${asNumber(count) ?? "some"} ${clipped(reason, 30)}`).join(", ");
}

export function sessionFacts({
  git,
  no_tree,
  files,
  verdicts,
  requirements,
}: Bindings = {}): { label: string; text: string }[] {
  return [
    { label: "checks", text: checksPhrase(verdicts?.checks) },
    { label: "code", text: treePhrase(git?.source, no_tree, requirements) },
    { label: "files", text: filesPhrase(files) },
    { label: "unread", text: unreadPhrase(verdicts?.unread) },
  ];
}
