// Claude Code's protocol, which the other clients follow more or less closely.
import { TickmarkError } from "../../base/errors.ts";
import { asString, type JsonObject } from "../../base/json.ts";
import type { Caller, Probe, Response, TurnRecord } from "../client.ts";
import { awaitMessage } from "../late-transcript.ts";

export function callerOf(payload: JsonObject): Caller {
  const active = payload.stop_hook_active;
  return {
    session: asString(payload.session_id ?? payload.sessionId),
    directory: asString(payload.cwd),
    continued: typeof active === "boolean" ? active : undefined,
  };
}

export function promptOn(event: string): (payload: JsonObject) => string | undefined {
  return (payload) => (payload.hook_event_name === event ? (asString(payload.prompt) ?? "") : undefined);
}

export function transcriptOf(payload: JsonObject): string {
  const file = asString(payload.transcript_path ?? payload.transcriptPath);
  if (!file) throw new TickmarkError("The payload names no transcript.");
  return file;
}

export async function receiveStop(payload: JsonObject): Promise<TurnRecord | undefined> {
  if (payload.hook_event_name !== "Stop") return undefined;
  const file = transcriptOf(payload);
  const closingMessage = asString(payload.last_assistant_message);
  await awaitMessage(file, closingMessage);
  return { file, closingMessage };
}

/** Codex drops a reply that has any other key. */
export function decision({ message, reason }: Response): JsonObject[] {
  return [reason ? { decision: "block", reason, systemMessage: message } : { systemMessage: message }];
}

export function stopProbe({ directory, transcript }: Probe): JsonObject {
  return {
    hook_event_name: "Stop",
    session_id: "probe",
    cwd: directory,
    transcript_path: transcript,
    stop_hook_active: false,
  };
}

export function allHooksDisabled(settings: JsonObject): string | undefined {
  return settings.disableAllHooks === true ? "disableAllHooks" : undefined;
}
