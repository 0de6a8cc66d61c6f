import { resolvePath } from "../../base/paths.ts";
import type {
  Actor,
  BlindSpotEvent,
  CommandEvent,
  CommandResult,
  ContextEvent,
  EditEvent,
  FileChange,
  Place,
  SessionSink,
} from "../../session/events.ts";

/** Most clients record a hook's reason for sending the agent back as if the user had typed it. */
const OWN_FEEDBACK = /^\[?tickmark[:\]]/;

/** Who acted, and where the record says so. */
export interface Origin {
  at: Place;
  actor: Actor;
}

/** Builds a reader's events, resolving their paths against the session's working directory. */
export class Emitter {
  /** "" while unknown. */
  directory = "";

  constructor(readonly sink: SessionSink) {}

  context(at: Place, known: Omit<ContextEvent, "type" | "at">): void {
    if (known.directory) this.directory = resolvePath("", known.directory);
    this.sink.event({ type: "context", at, ...known, directory: this.directory || undefined });
  }

  prompt(at: Place, typed: string, midTurn = false): void {
    const text = typed.trim();
    if (OWN_FEEDBACK.test(text)) this.wake(at);
    else if (text) this.sink.event(midTurn ? { type: "prompt", at, text, midTurn } : { type: "prompt", at, text });
  }

  wake(at: Place): void {
    this.sink.event({ type: "wake", at });
  }

  message(at: Place, text: string): void {
    if (text.trim()) this.sink.event({ type: "message", at, text: text.trim() });
  }

  call({ at, actor }: Origin): void {
    if (actor === "agent") this.sink.event({ type: "call", at });
  }

  command(
    { at, actor }: Origin,
    command: string,
    result: CommandResult,
    { directory = ".", shell = "posix" }: Partial<Pick<CommandEvent, "directory" | "shell">> = {},
  ): void {
    this.sink.event({ type: "command", at, actor, command, shell, directory: this.resolve(directory), result });
  }

  update(at: Place, task: string, result: CommandResult, whole?: boolean): void {
    this.sink.event({ type: "command-update", at, task, result, whole });
  }

  edit({ at, actor }: Origin, path: string, made: FileChange, outcome: EditEvent["outcome"]): void {
    const change = made.kind === "rename" ? { ...made, from: this.resolve(made.from) } : made;
    this.sink.event({ type: "edit", at, actor, path: this.resolve(path), change, outcome });
  }

  blindSpot(at: Place, cause: BlindSpotEvent["cause"], name: string): void {
    this.sink.event({ type: "blind-spot", at, cause, name });
  }

  unseenSubagent(at: Place, name: string): void {
    this.sink.unread({ reason: "missing-subagent", at });
    this.blindSpot(at, "subagent", name);
  }

  rewind(at: Place, toLine: number): void {
    this.sink.event({ type: "rewind", at, toLine });
  }

  resolve(path: string): string {
    return resolvePath(this.directory, path);
  }
}
