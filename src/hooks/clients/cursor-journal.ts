// Cursor's transcript lacks tool results, so the hook keeps its own, in Claude Code's format.
import { appendFileSync, existsSync } from "node:fs";
import { asNumber, asString, type JsonObject } from "../../base/json.ts";
import { maskSecrets } from "../../base/mask.ts";
import { claudeRows } from "../../clients/claude/write.ts";
import { Emitter } from "../../clients/common/emitter.ts";
import { changesOf } from "../../clients/common/file-tools.ts";
import { toolKind } from "../../clients/common/tool-names.ts";
import { type Reply, Tools } from "../../clients/common/tools.ts";
import { exited, parsedObject, stringIn } from "../../clients/common/values.ts";
import type { CommandResult, SessionEvent } from "../../session/events.ts";
import type { Caller } from "../client.ts";
import { endOf } from "../late-transcript.ts";

const ORIGIN = { at: { line: 0 }, actor: "agent" } as const;
const KEPT_OUTPUT = 64 << 10;

/** Any call ends what the agent was saying, even one that leaves no evidence. */
const UNEVENTFUL_CALL = {
  type: "assistant",
  message: { role: "assistant", content: [{ type: "tool_use", id: "call_0", name: "Glob", input: {} }] },
};

export function record(payload: JsonObject, { session, directory = "" }: Caller, journal: string): void {
  const events: SessionEvent[] = [];
  const emit = new Emitter({ event: (event) => events.push(event), unread() {}, wantsRead: () => false });
  emit.context(ORIGIN.at, { directory });
  if (!existsSync(journal) && joinedLate(payload)) emit.blindSpot(ORIGIN.at, "earlier-session", "earlier work");
  emitEvent(payload, emit);

  // The first row stands in for a prompt, which a journal has already.
  const rows = claudeRows(events, emit.directory).slice(1);
  if (!rows.length && events.some(({ type }) => type === "call")) rows.push(UNEVENTFUL_CALL);
  const timestamp = new Date().toISOString();
  const stored = (key: string, value: unknown) => {
    if (typeof value !== "string") return value;
    return key === "id" || key === "tool_use_id" ? `${value}_${process.pid}_${timestamp}` : maskSecrets(value);
  };
  const lines = rows.map((row) =>
    JSON.stringify({ cwd: emit.directory, ...row, sessionId: session, timestamp, tickmarkJournal: 1 }, stored),
  );
  // One append keeps a call beside its result when hooks run at once.
  if (lines.length) appendFileSync(journal, `${lines.join("\n")}\n`, { mode: 0o600 });
}

function joinedLate(payload: JsonObject): boolean {
  const transcript = asString(payload.transcript_path);
  const answered = transcript !== undefined && endOf(transcript)?.tail.includes('"role":"assistant"') === true;
  return answered || payload.hook_event_name !== "beforeSubmitPrompt";
}

function emitEvent(payload: JsonObject, emit: Emitter): void {
  const event = payload.hook_event_name;
  if (event === "beforeSubmitPrompt") emit.prompt(ORIGIN.at, asString(payload.prompt) ?? "");
  else if (event === "afterAgentResponse") emit.message(ORIGIN.at, asString(payload.text) ?? "");
  else if (event === "afterFileEdit") {
    for (const { path, change } of changesOf("replace", payload, () => ({})))
      emit.edit(ORIGIN, path, change, "applied");
  } else emitCall(payload, emit);
}

function emitCall(payload: JsonObject, emit: Emitter): void {
  const name = asString(payload.tool_name) ?? "";
  const given = parsedObject(payload.tool_input);
  const kind = toolKind(name, given);
  // `afterFileEdit` reports these, with the text that they replaced.
  if (kind === "write" || kind === "replace" || kind === "patch") return;
  const input = { ...given, workdir: given.working_directory || given.cwd || payload.cwd };
  const status = payload.hook_event_name === "postToolUse" ? "done" : "failed";
  const reply: Reply = { at: ORIGIN.at, text: "", status, details: payload };
  new Tools(emit, { commandResult }).completed({ ...ORIGIN, id: "", name, input }, reply);
}

function commandResult({ status, details: payload }: Reply): CommandResult {
  if (status === "done") {
    const result = parsedObject(payload.tool_output);
    const output = [stringIn(result, "output stdout"), asString(result.stderr)].filter(Boolean).join("\n");
    return exited(shortened(output), asNumber(result.exitCode));
  }
  const output = shortened(asString(payload.error_message) ?? "");
  if (payload.failure_type === "permission_denied") return { state: "refused", output };
  if (payload.failure_type === "timeout" || payload.is_interrupt === true) return { state: "interrupted", output };
  return { state: "exited", succeeded: false, output };
}

function shortened(output: string): string {
  if (output.length <= 2 * KEPT_OUTPUT) return output;
  const dropped = output.length - 2 * KEPT_OUTPUT;
  return `${output.slice(0, KEPT_OUTPUT)}\n\n... [${dropped} characters truncated] ...\n\n${output.slice(-KEPT_OUTPUT)}`;
}
