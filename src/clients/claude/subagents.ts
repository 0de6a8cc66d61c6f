import { TickmarkError } from "../../base/errors.ts";
import { asObject, asString, type JsonObject } from "../../base/json.ts";
import type { Place, SessionSink } from "../../session/events.ts";
import { visitJsonLines } from "../../session/json-lines.ts";
import { isRedacted } from "../../session/redaction.ts";
import type { SideFiles } from "../client.ts";
import type { ToolResult } from "./command-results.ts";
import type { Delegation, ToolCall } from "./tool-calls.ts";
import { tagged } from "./user-rows.ts";

interface Subagent {
  name: string;
  /** Rows of its file that have not had their turn, last first. */
  rows: { row: JsonObject; at: Place }[];
  /** The record shows its tool calls. */
  seen: boolean;
}

export interface SubagentsState {
  known: Map<string, Subagent>;
  working: Set<Subagent>;
  /** The calls whose subagents have rows inside the transcript. */
  seenInline: Set<string>;
  lastSidechainLine: number;
}

/** Brings the work of subagents into the session, from their own files or from rows inside the transcript. */
export class Subagents implements Delegation {
  constructor(
    private readonly sink: SessionSink,
    private readonly folder: SideFiles,
    private readonly readRow: (row: JsonObject, at: Place) => void,
    private readonly state: SubagentsState,
  ) {}

  /** A subagent's row inside the main transcript: a sidechain row, or one wrapped in a progress row. */
  inlineRow(row: JsonObject, at: Place, parentCall?: string): void {
    if (parentCall) this.state.seenInline.add(parentCall);
    else this.state.lastSidechainLine = at.line;
    this.readRow(row, at);
  }

  started(call: ToolCall, result: ToolResult | undefined, at: Place): void {
    const details = asObject(result?.details);
    const id = asString(details.agentId) ?? /\bagentId: ([\w-]+)/.exec(result?.text ?? "")?.[1];
    const inBackground = details.isAsync === true || call.input.run_in_background === true;
    const inline =
      !inBackground && (this.state.seenInline.delete(call.id) || this.state.lastSidechainLine > call.at.line);
    if (result?.isError && !inline) return;
    const rows = id && (isRedacted(id) || !this.state.known.has(id)) ? this.#load(id, call.id) : undefined;
    const seen = inline || rows !== undefined || details.totalToolUseCount === 0;
    const subagent = { name: asString(call.input.description) ?? "subagent", rows: rows ?? [], seen };
    if (id) this.state.known.set(id, subagent);
    if (!seen) this.sink.unread({ reason: "missing-subagent", at: call.at });
    if (inBackground && seen) this.state.working.add(subagent);
    else this.#finish(subagent, at);
  }

  reported(task: string, text: string, at: Place): boolean {
    const subagent = this.state.known.get(task);
    // An agent can be resumed after it reports, so one that works in the background stays on the clock.
    if (subagent && tagged(text, "status") !== "running") this.#finish(subagent, at, at.time);
    return subagent !== undefined;
  }

  /** Lets background subagents do what they did up to `time`, or all of it. */
  catchUp(time?: string): void {
    for (const subagent of this.state.working) {
      this.#replay(subagent, time);
      if (!subagent.rows.length) this.state.working.delete(subagent);
    }
  }

  #finish(subagent: Subagent, at: Place, until?: string): void {
    this.#replay(subagent, until);
    if (!subagent.seen) this.sink.event({ type: "blind-spot", at, cause: "subagent", name: subagent.name });
  }

  #replay({ rows }: Subagent, until: string | undefined): void {
    for (let next = rows.at(-1); next && !(until && (next.at.time ?? "") > until); next = rows.at(-1)) {
      rows.pop();
      this.readRow(next.row, next.at);
    }
  }

  #load(id: string, callId: string): Subagent["rows"] | undefined {
    const record = this.folder.subagent(id, callId);
    if (!record) return undefined;
    const file = record.name;
    const rows: Subagent["rows"] = [];
    try {
      visitJsonLines(record.chunks, {
        ignores: (bytes) => !bytes.includes("tool_use"),
        record: (row, line) => rows.push({ row, at: { line, file, time: asString(row.timestamp) } }),
        damaged: (reason, line) => this.sink.unread({ reason, at: { line, file } }),
      });
    } catch (error) {
      if (error instanceof TickmarkError) return undefined;
      throw error;
    }
    return rows.reverse();
  }
}
