import { asList, asObject, asString, type JsonObject, textOf } from "../../base/json.ts";
import type { Place, SessionSink } from "../../session/events.ts";
import type { JsonDocument } from "../../session/json-document.ts";
import { inputOf } from "../common/blocks.ts";
import { Emitter } from "../common/emitter.ts";
import { type Dialect, type ToolCall, Tools } from "../common/tools.ts";
import { between, objectsIn, parsedObject, placeAt, stringIn } from "../common/values.ts";
import { commandResult, replyOf } from "./results.ts";
import { Terminal } from "./terminal.ts";

const INJECTED = /^(?:<(?:environment_context|system-reminder|user_instructions|task-notification)>|# AGENTS\.md)/;
const DIALECT: Dialect = {
  commandResult,
  fileRecord: ({ text }) => ({ created: text.startsWith("File created") }),
};

export function readTrajectory({ root, lineOf }: JsonDocument, sink: SessionSink): void {
  const emit = new Emitter(sink);
  const tools = new Tools(emit, DIALECT);
  const terminal = new Terminal(emit);
  const { session_id, agent, steps } = asObject(root);
  const { version, extra } = asObject(agent);
  const directory = asString(asObject(extra).cwd ?? asList(asObject(extra).cwds)[0]);
  emit.context({ line: 1 }, { id: asString(session_id), version: asString(version), directory });
  for (const [index, step] of objectsIn(steps).entries()) {
    const at = placeAt(lineOf(step, index + 1), step.timestamp);
    const text = textOf(step.message);
    if (step.is_copied_context === true) {
      if (index > 0) continue;
      emit.blindSpot(at, "earlier-session", "the trajectory that this one continues");
    }
    if (step.source === "user") {
      tools.flush();
      if (INJECTED.test(text)) emit.wake(at);
      else emit.prompt(at, between(text, "\nTask Description:\n", "\nCurrent terminal state:") ?? text);
    } else if (step.source === "agent" || step.tool_calls) readAgentStep(step, at, { emit, tools, terminal });
  }
  tools.flush();
}

function readAgentStep(
  step: JsonObject,
  at: Place,
  readers: { emit: Emitter; tools: Tools; terminal: Terminal },
): void {
  const { emit, tools, terminal } = readers;
  const text = textOf(step.message);
  // Terminus may be stored as the JSON that the model wrote, without tool calls.
  const raw = text.startsWith("{") ? parsedObject(text) : {};
  const actor = asObject(step.extra).is_sidechain === true ? "subagent" : "agent";
  const calls = objectsIn(step.tool_calls).map(
    (call): ToolCall => ({
      at,
      actor,
      id: asString(call.tool_call_id) ?? "",
      name: asString(call.function_name) ?? "",
      input: inputOf(call.arguments),
    }),
  );
  const results = objectsIn(asObject(step.observation).results);
  const keystrokes = [...objectsIn(raw.commands), ...calls.map(({ input }) => input)].flatMap(
    (input) => asString(input.keystrokes) ?? [],
  );
  if (actor === "agent") tools.said(at, stringIn(raw, "analysis state_analysis") ?? text);
  if (keystrokes.length) {
    terminal.typed(
      keystrokes,
      results.length ? results.map(({ content }) => textOf(content)).join("\n") : undefined,
      at,
    );
    return;
  }
  for (const call of calls) tools.called(call);
  for (const [index, result] of results.entries()) {
    // Without ids, results can be given to calls only when there are as many of each.
    const id = asString(result.source_call_id) ?? (results.length === calls.length ? calls[index]?.id : undefined);
    if (id !== undefined) tools.answered(id, replyOf(result, at));
    else if (!calls.length && !("commands" in raw)) emit.blindSpot(at, "lost-call", "a result without its call");
    if (result.subagent_trajectory_ref) emit.blindSpot(at, "subagent", "subagent");
  }
}
