import { isObject } from "../base/json.ts";
import { safeText } from "../base/mask.ts";
import type { SessionEvent } from "../session/events.ts";

/** The event without the source code or the prompt that it carries. */
export function blanked(event: SessionEvent): SessionEvent {
  if (event.type === "prompt") return { ...event, text: "(prompt removed)" };
  if (event.type !== "edit" || event.change.kind === "rename") return event;
  const { change } = event;
  if (change.kind === "delete") return { ...event, change: { kind: "delete" } };
  if (change.kind === "write")
    return { ...event, change: { kind: "write", content: "new_code()", created: change.created } };
  return { ...event, change: { kind: "replace", hunks: [{ before: "old_code()", after: "new_code()" }] } };
}

/** A copy without secrets, e-mail addresses, hosts, the project's path or the user's name. */
export function anonymised(value: unknown, root: string): unknown {
  if (Array.isArray(value)) return value.map((item) => anonymised(item, root));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, anonymised(item, root)]));
  if (typeof value !== "string") return value;
  const rooted =
    root.length > 1 ? value.replaceAll(root, "/project").replaceAll(root.replaceAll("/", "\\"), "/project") : value;
  return safeText(rooted)
    .replace(/([/\\-](?:Users|home)[/\\-])[^\s/\\-]+/g, "$1user")
    .replace(/\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[a-z]{2,20}){1,4}\b/gi, "user@example.com")
    .replace(/(https?:\/\/)[^\s/]+(?:\/[\w.-]+\/[\w.-]+)?/g, "$1example.com/owner/repo");
}
