import { asObject, asString, type JsonObject, textOf } from "../../base/json.ts";
import { wordSet } from "../../base/text.ts";
import type { SessionSink } from "../../session/events.ts";
import type { JsonDocument } from "../../session/json-document.ts";
import { Emitter, type Origin } from "../common/emitter.ts";
import { between, exited, objectsIn, parsedObject } from "../common/values.ts";

const VIEWERS = wordSet("open goto scroll_up scroll_down search_file search_dir find_file filemap");
const EDITORS = wordSet("edit insert append create");
const EDITOR_CALL = /^str_replace_editor (\w+)\s+(?:'([^']+)'|"([^"]+)"|(\S+))/;
const EDIT_APPLIED =
  /^(?:\[File: |Text replaced|File updated|File created|The file .* has been edited|Last edit to|Replaced \d)/;
const STOPPED = /^(?:The command .{0,500}was cancelled because|EXECUTION TIMED OUT)/s;

/** Each step is a line for the shell, in which the agent's file viewer and editor are commands too. */
export function readTrajectory({ root, lineOf }: JsonDocument, sink: SessionSink): void {
  const emit = new Emitter(sink);
  const { trajectory, history, info } = asObject(root);
  const steps = objectsIn(trajectory);
  const directory = asString(parsedObject(steps[0]?.state).working_dir);
  emit.context({ line: 1 }, { version: asString(asObject(info).swe_agent_version), directory });
  const task = objectsIn(history).find(({ role, is_demo }) => role === "user" && !is_demo);
  emit.prompt({ line: 1 }, issueIn(textOf(task?.content)));
  for (const [index, step] of steps.entries()) {
    const origin: Origin = { at: { line: lineOf(step, index + 1) }, actor: "agent" };
    const action = (asString(step.action) ?? "").trim();
    emit.message(origin.at, asString(step.thought) ?? "");
    if (!action || /^(?:submit|exit_\w+)\b/.test(action)) continue;
    emit.call(origin);
    readAction(action, step, origin, emit);
  }
}

function issueIn(text: string): string {
  return between(text, "<pr_description>", "</pr_description>") ?? between(text, "ISSUE:\n", "\nINSTRUCTIONS:") ?? text;
}

function readAction(action: string, step: JsonObject, origin: Origin, emit: Emitter): void {
  const [program = "", argument = ""] = action.split(/\s+/, 2);
  const observation = (asString(step.observation) ?? "").replaceAll("\r\n", "\n");
  const { open_file, working_dir } = parsedObject(step.state);
  const [, editorAction, ...spellings] = EDITOR_CALL.exec(action) ?? [];
  if (VIEWERS.has(program) || editorAction === "view") return;
  if (editorAction || EDITORS.has(program)) {
    const created = (editorAction ?? program) === "create";
    const path = spellings.find(Boolean) ?? (created ? argument.replace(/["']/g, "") : asString(open_file));
    const outcome = EDIT_APPLIED.test(observation.trimStart()) ? "applied" : "refused";
    if (path && path !== "n/a") emit.edit(origin, path, { kind: "write", created }, outcome);
    return;
  }
  const output = observation.replace(/^Your command ran successfully and did not produce any output\.$/, "");
  const result = STOPPED.test(output) ? { state: "interrupted" as const, output } : exited(output);
  // Newer versions note the folder after the command, where a `cd` in it would count twice.
  const moved = typeof step.state !== "string" && /(?:^|[;&] ?)cd /.test(action);
  emit.command(origin, action, result, { directory: moved ? "." : asString(working_dir) });
}
