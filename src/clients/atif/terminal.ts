import type { CommandResult, Place } from "../../session/events.ts";
import type { Emitter } from "../common/emitter.ts";

const SCREEN_HEADING = /^(?:New Terminal Output|Current Terminal Screen):\n+/m;
const SHELL_PROMPT = /^(?:\([\w.-]+\) )?[\w.-]+@[\w.-]+:([^\s#$]*)[#$](?: |$)/;
const TASK = "terminal";

/** Terminus types into one terminal and then looks at the screen, which shows no exit codes. */
export class Terminal {
  #directory = ".";

  constructor(private readonly emit: Emitter) {}

  typed(keystrokes: readonly string[], observed: string | undefined, at: Place): void {
    const heading = SCREEN_HEADING.exec(observed ?? "");
    const lines = (observed ?? "")
      .slice(heading ? heading.index + heading[0].length : 0)
      .trimEnd()
      .split("\n");
    const prompts = lines.flatMap((line) => SHELL_PROMPT.exec(line)?.[1] ?? []);
    const last = lines.at(-1) ?? "";
    const idle = SHELL_PROMPT.exec(last)?.[0] === last;
    const result: CommandResult = {
      state: observed === undefined ? "missing" : "exited",
      output: lines.filter((line) => !SHELL_PROMPT.test(line)).join("\n"),
      // Without a new prompt the command may have more to print, and a full screen has lost its first lines.
      cut: !idle ? "end" : heading?.[0].startsWith("Current") ? "middle" : undefined,
      task: TASK,
    };
    if (!this.emit.directory && prompts[0]?.startsWith("/")) this.emit.context(at, { directory: prompts[0] });
    const origin = { at, actor: "agent" } as const;
    this.emit.call(origin);
    if (keystrokes.includes("C-c")) this.emit.update(at, TASK, { state: "interrupted", output: "" });
    const command = keystrokes
      .filter((keys) => !/^C-\w$/.test(keys))
      .join("")
      .trim();
    if (command) this.emit.command(origin, command, result, { directory: this.#directory });
    else if (!keystrokes.includes("C-c")) this.emit.update(at, TASK, result);
    this.#directory = prompts.at(-1) ?? this.#directory;
  }
}
