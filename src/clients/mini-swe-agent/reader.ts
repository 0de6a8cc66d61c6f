import { asObject, asString, type JsonObject, textOf } from "../../base/json.ts";
import type { Actor, CommandResult, Place, SessionSink } from "../../session/events.ts";
import type { JsonDocument } from "../../session/json-document.ts";
import { Emitter } from "../common/emitter.ts";
import { exited, noResult, objectsIn, parsedObject } from "../common/values.ts";
import { observedResult, recordedResult } from "./observation.ts";

const SUBMITS = /\b(?:COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT)_FINAL_OUTPUT\b/;
const ACTION_START = /```(?:mswea_bash_command|bash)[^\S\n]*\n/;
const INTERRUPTION =
  /^(?:The user added a new task|Interrupted by user|Command not executed\. The user rejected your command with the following message): /;

interface Step {
  at: Place;
  actor: Actor;
  prose: string;
  commands: string[];
  /** The messages that follow it. */
  replies: { message: JsonObject; at: Place }[];
}

/** The agent's only tool is a shell, and each command starts afresh in the same folder. */
export function readTrajectory({ root, lineOf }: JsonDocument, sink: SessionSink): void {
  const emit = new Emitter(sink);
  const { info, messages, instance_id } = asObject(root);
  const { config, mini_version, exit_status } = asObject(info);
  const { agent, environment } = asObject(config);
  const directory = asString(asObject(environment).cwd);
  emit.context({ line: 1 }, { id: asString(instance_id), version: asString(mini_version), directory });
  const steps: Step[] = [];
  for (const [index, message] of objectsIn(messages).entries()) {
    const at = { line: lineOf(message, index + 1) };
    const step = stepOf(message, at);
    if (step) steps.push(step);
    else if (steps.length) steps.at(-1)?.replies.push({ message, at });
    else if (message.role === "user") {
      emit.prompt(at, taskIn(textOf(message.content), asString(asObject(agent).instance_template) ?? ""));
    }
  }
  for (const step of steps) emitStep(step, exit_status === "Submitted" && step === steps.at(-1), emit);
}

/** The task, without the instructions that the template puts around it. */
function taskIn(text: string, template: string): string {
  const [before = "", after] = template.split(/\{\{ ?task ?\}\}/);
  if (after === undefined || !text.startsWith(before)) return text;
  const [following = ""] = after.split(/\{[{%]/, 1);
  const end = following.trim() ? text.lastIndexOf(following.trimEnd().slice(0, 200)) : -1;
  return text.slice(before.length, end < before.length ? undefined : end);
}

function stepOf(message: JsonObject, at: Place): Step | undefined {
  const { actions } = asObject(message.extra);
  if (message.role !== "assistant" && !actions) return undefined;
  // The Responses API nests the text one level deeper.
  const text = [message, ...objectsIn(message.output).filter(({ type }) => type === "message")]
    .map(({ content }) => textOf(content))
    .join("\n");
  const { prose, blocks } = splitBlocks(text);
  const listed = objectsIn(actions ?? message.tool_calls).flatMap(
    (action) => asString(action.command ?? parsedObject(asObject(action.function).arguments).command) ?? [],
  );
  // Without exactly one block the client runs nothing.
  const commands = listed.length || blocks.length !== 1 ? listed : blocks;
  if (message.role === "user") return { at, actor: "user", prose: "", commands, replies: [] };
  return { at, actor: "agent", prose: prose.replace(/^\s*THOUGHT:/, ""), commands, replies: [] };
}

function splitBlocks(text: string): { prose: string; blocks: string[] } {
  const [first = "", ...opened] = text.split(ACTION_START);
  const parts = opened.map((part) => ({ part, end: part.indexOf("\n```") }));
  return {
    prose: first + parts.map(({ part, end }) => (end < 0 ? "" : part.slice(end + "\n```".length))).join(""),
    blocks: parts.flatMap(({ part, end }) => (end < 0 ? [] : part.slice(0, end).trim())),
  };
}

function emitStep(step: Step, submitted: boolean, emit: Emitter): void {
  // What the agent says as it submits is its closing message, so no call may follow it.
  const closing = step.commands.some((command) => SUBMITS.test(command));
  if (!closing) emit.message(step.at, step.prose);
  for (const [index, command] of step.commands.entries()) {
    emit.call(step);
    emit.command(step, command, resultIn(step.replies[index]?.message, submitted));
  }
  if (closing) emit.message(step.at, step.prose);
  for (const { message, at } of step.replies) {
    const text = textOf(message.content);
    const frame = INTERRUPTION.exec(text)?.[0];
    if (frame) emit.prompt(at, text.slice(frame.length), !frame.includes("new task"));
  }
}

function resultIn(reply: JsonObject | undefined, submitted: boolean): CommandResult {
  if (!reply) return noResult();
  const text = textOf(reply.content ?? reply.output);
  const result = recordedResult(asObject(reply.extra)) ?? observedResult(text);
  if (result) return result;
  if (/^(?:Command not executed|Please always provide EXACTLY ONE)/.test(text)) return { state: "refused", output: "" };
  if (INTERRUPTION.test(text)) return { state: "interrupted", output: "" };
  // A template of the user's own shows the output in a form that says nothing certain of the exit status.
  return submitted || reply.role !== "exit" ? exited(text) : noResult();
}
