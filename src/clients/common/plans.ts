import { detached } from "../../base/text.ts";
import type { FileChange } from "../../session/events.ts";

const MAX_PLAN = 200_000;
const PLAN_FILE = /(?:^|[\\/])(?:plans[\\/][^\\/]+|plan)\.md$/;
/** How clients hand an approved plan to a fresh context. */
const HANDOVER =
  /^(?:Implement the following plan:|PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below[^\n]{0,300}\n)/;
const TRAILER =
  /^(?:If you need specific details from before exiting plan mode|If this plan can be broken down into multiple independent tasks).*\n*/gm;

/** The plan that the agent last put forward. Plain data, so that reading can be resumed. */
export interface Draft {
  path?: string;
  text?: string;
}

/** The plan in a prompt that hands one over, without the client's words around it. */
export function planIn(prompt: string): string | undefined {
  const opening = HANDOVER.exec(prompt)?.[0];
  return (opening && prompt.slice(opening.length).replace(TRAILER, "").trim()) || undefined;
}

export function redraft(draft: Draft, text: string | undefined): void {
  draft.text = text && detached(text.slice(0, MAX_PLAN));
}

/** Some clients keep the plan in a file, and record only that it was approved. */
export function followPlanFile(draft: Draft, path: string, change: FileChange): void {
  if (!PLAN_FILE.test(path)) return;
  let text = change.kind === "write" ? change.content : undefined;
  if (change.kind === "replace") {
    text = change.previous ?? (path === draft.path ? draft.text : undefined);
    for (const { before, after } of change.hunks)
      text = text?.includes(before) ? text.replace(before, () => after) : undefined;
  }
  draft.path = path;
  redraft(draft, text);
}
