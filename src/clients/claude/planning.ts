// The tools with which the agent plans its work and consults the person.
import { asObject, asString, type JsonObject } from "../../base/json.ts";
import type { Place } from "../../session/events.ts";
import type { Draft } from "../common/plans.ts";
import type { Todos } from "../common/todos.ts";
import { ownWords } from "../common/typed.ts";
import { objectsIn } from "../common/values.ts";
import type { ToolResult } from "./command-results.ts";

const APPROVED_PLAN = /^## Approved Plan[^\n]*:\n/m;
const REJECTION = "the user said:\n";

/** The result comes first, because the person may have edited the plan before approving it. */
export function approvedPlan(input: JsonObject, { text, details }: ToolResult, draft: Draft): string | undefined {
  const { plan, awaitingLeaderApproval, filePath = draft.path } = asObject(details);
  if (awaitingLeaderApproval) return undefined;
  const heading = APPROVED_PLAN.exec(text);
  const shown = heading && text.slice(heading.index + heading[0].length);
  return asString(plan) || shown || asString(input.plan) || (filePath === draft.path ? draft.text : undefined);
}

export function typedAnswers(input: JsonObject, { details }: ToolResult): string {
  const { answers, annotations } = asObject(details);
  const words = objectsIn(input.questions).flatMap((question) => {
    const key = asString(question.question) ?? "";
    return ownWords([asObject(answers)[key], asObject(asObject(annotations)[key]).notes], question);
  });
  return [...new Set(words)].filter((answer) => answer !== "(notes only)").join("\n\n");
}

/** What the person typed when they refused a call. */
export function typedRejection({ text }: ToolResult): string {
  const start = text.startsWith("The user doesn't want") ? text.indexOf(REJECTION) : -1;
  const said = start < 0 ? "" : text.slice(start + REJECTION.length);
  // The client speaks for a person who picks "Chat about this" in place of an answer.
  if (/^The user (?:wants to clarify these|has indicated they have provided enough)/.test(said)) return "";
  return said.replace(/\n+Note: The user's next message may contain a correction[^\n]*\s*$/, "");
}

/** A call that succeeded. Only `TaskCreate` needs its result, which holds the new id. */
export function followTodos(todos: Todos, call: { name: string; input: JsonObject; at: Place }, result = ""): void {
  const { name, input, at } = call;
  const subject = asString(input.subject);
  if (name === "TodoWrite") todos.written(input, at);
  else if (name === "TaskCreate") todos.added(/^Task #(\S+)/.exec(result)?.[1] ?? "", subject);
  else todos.changed(String(input.taskId), { subject, status: asString(input.status) }, at);
}
