// What storing a session in a checkpoint takes from it: redacted words, and for some agents the project's folder.
import { isAbsolute, relativePath, resolvePath } from "../../base/paths.ts";
import type { SessionEvent, SessionSink } from "../../session/events.ts";
import { isRedacted } from "../../session/redaction.ts";

/** The model's sealed reasoning looks like a secret, and nothing is lost with it. Cursor has a mark of its own for it. */
const REDACTION =
  /"(?:signature|thoughtSignature|encrypted_content|encryptedContent|reasoningOpaque|reasoningEncryptedContent)": ?"[^"]*"|\[REDACTED\]|(REDACTED)/g;
const REDACTED_PROGRAM = /(?:^|[;&|] )[\w./[-]{0,200}REDACTED/;

export function countRedactions(bytes: Buffer): number {
  let count = 0;
  for (const [, mark] of bytes.toString("latin1").matchAll(REDACTION)) if (mark) count++;
  return count;
}

/** Where the top of the repository was on the agent's machine, going by its edits of the files that Entire lists. */
export function rootOf(touched: readonly string[], stream: (sink: SessionSink, finished: () => boolean) => void) {
  const listed = new Set(touched);
  const votes = new Map<string, number>();
  let directory = "";
  const event = (seen: SessionEvent) => {
    if (seen.type === "context" || seen.type === "command") directory ||= seen.directory ?? "";
    if (seen.type !== "edit" && seen.type !== "read") return;
    for (const { index } of seen.path.matchAll(/(?<=.)\//g)) {
      const folder = seen.path.slice(0, index);
      if (listed.has(seen.path.slice(index + 1))) votes.set(folder, (votes.get(folder) ?? 0) + 1);
    }
  };
  const settled = () => votes.has(directory) || (directory !== "" && !listed.size);
  stream({ event, unread() {}, wantsRead: () => false }, settled);
  const absolute = [...votes].filter(([folder]) => isAbsolute(folder)).sort((a, b) => b[1] - a[1]);
  return (settled() ? directory : (absolute[0]?.[0] ?? directory)) || undefined;
}

/** Gives the events that have no folder the repository's, and turns those that redaction has hidden into blind spots. */
export function mending(sink: SessionSink, root = ""): SessionSink {
  let placed = false;
  const hidden = (path: string) => isRedacted(relativePath(root, path));
  const mended = (event: SessionEvent): SessionEvent[] => {
    const blindSpot = (name: string): SessionEvent => ({ type: "blind-spot", at: event.at, cause: "lost-call", name });
    switch (event.type) {
      case "context":
        return [{ ...event, directory: event.directory || root || undefined }];
      case "command": {
        const command = { ...event, directory: resolvePath(root, event.directory || ".") };
        return REDACTED_PROGRAM.test(event.command) ? [command, blindSpot("a redacted command")] : [command];
      }
      case "read":
        return hidden(event.path) ? [] : [{ ...event, path: resolvePath(root, event.path) }];
      case "edit": {
        const path = resolvePath(root, event.path);
        const change =
          event.change.kind === "rename"
            ? { ...event.change, from: resolvePath(root, event.change.from) }
            : event.change;
        if (!hidden(path)) return [{ ...event, path, change }];
        return event.outcome === "refused" ? [] : [blindSpot("an edit of a file whose name is redacted")];
      }
      default:
        return [event];
    }
  };
  return {
    event(event) {
      if (!placed && root && event.type !== "context") sink.event({ type: "context", at: event.at, directory: root });
      placed = true;
      for (const each of mended(event)) sink.event(each);
    },
    unread: (unread) => sink.unread(unread),
    tap: sink.tap,
    wantsRead: (path) => sink.wantsRead(resolvePath(root, path)),
  };
}
