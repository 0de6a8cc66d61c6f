import { asNumber, asObject, asString, type JsonObject, textOf } from "../../base/json.ts";
import type { CommandResult, Place } from "../../session/events.ts";
import type { Emitter } from "../common/emitter.ts";
import type { Dialect, Reply } from "../common/tools.ts";
import { between, exited, objectsIn, splitNote } from "../common/values.ts";

const SPILLED = /^Output too large\. Showing first[^\n]*? see: (.*)\n/;
const OUTPUT_START = /^(?:Command: [\s\S]*?\nDirectory: .*\n)?(?:Output|Stdout): /;
/** Today's versions leave out each line that has nothing to say, and so an exit code of 0. */
const TRAILER =
  /(?:\nError: \(none\))?(?:\nExit Code: (?<code>-?\d+|\(none\)))?(?:\nSignal: (?<signal>.+))?(?:\nBackground PIDs: .+)?(?:\nProcess Group PGID: .+)?$/;
const STOPPED = /^Command was (?:automatically )?cancelled(?! by user before it could start)/;
const BACKGROUND = /^Command (?:moved to background \(|is running in background\. )PID: (\d+)/;
const NEVER_STARTED = /^Command (?:injection detected|was cancelled)/;

/** The reply in a tool call's record, or undefined while it has none. */
export function replyIn(call: JsonObject, at: Place): Reply | undefined {
  // A rewritten record holds the responses to all the calls of its turn.
  const parts = objectsIn(call.result).filter(({ functionResponse }) => functionResponse);
  const part = parts.find(({ functionResponse }) => asObject(functionResponse).id === call.id) ?? parts[0];
  const response = asObject(asObject(part?.functionResponse).response);
  const error = asString(response.error);
  const text = error ?? asString(response.output) ?? textOf(call.result);
  if (error !== undefined || call.status === "error" || call.status === "cancelled") {
    return { at, text, status: "failed", details: call };
  }
  return part || text ? { at, text, status: "done", details: call } : undefined;
}

export function geminiDialect(emit: Emitter): Dialect {
  return {
    commandResult,
    fileRecord({ details, text }) {
      const display = asObject(details.resultDisplay);
      const created = display.isNewFile === true || /^(?:Successfully created|Created new file)/.test(text);
      const previous = created ? undefined : asString(display.originalContent);
      return { previous, content: asString(display.newContent), created };
    },
    ownTool({ name, input }, reply) {
      if (name === "read_background_output" && reply?.status === "done") {
        const shown = unwrapped(reply.text);
        const output = shown.replace(/^(?:Full Log Output:\n|Showing last \d+ of \d+ lines:\n|Log is empty\.)/, "");
        const cut = shown.startsWith("Showing last") ? "middle" : undefined;
        emit.update(reply.at, `${asNumber(input.pid)}`, { state: "running", output, cut }, true);
      } else if (name === "list_background_processes" && reply) {
        for (const line of reply.text.split("\n")) {
          const task = /^- \[PID (\d+)\]/.exec(line)?.[1];
          const code = splitNote(line, /\(Exit Code: (-?\d+)\)$/).found?.[1];
          if (task && code) emit.update(reply.at, task, exited("", code));
        }
      } else return false;
      return true;
    },
  };
}

function unwrapped(text: string): string {
  const framed = text.startsWith("<untrusted_context>");
  return (framed ? between(text, "<untrusted_context>\n", "\n</untrusted_context>") : undefined) ?? text;
}

function commandResult({ text, status, details }: Reply): CommandResult {
  const [notice = "", outputFile] = SPILLED.exec(text.slice(0, 2000)) ?? [];
  const shown = unwrapped(text.slice(notice.length));
  const display = asString(details.resultDisplay);
  const task = BACKGROUND.exec(shown)?.[1];
  if (task) return { state: "running", output: "", task };
  if (STOPPED.test(shown)) return { state: "interrupted", output: /cancelled:\n([\s\S]*)/.exec(shown)?.[1] ?? "" };
  const start = OUTPUT_START.exec(shown)?.[0];
  if (start === undefined) {
    if (/^\[Operation Cancelled\](?!.*(?:denied|did not allow))/.test(shown))
      return { state: "interrupted", output: "" };
    if (status === "failed" || NEVER_STARTED.test(shown)) return { state: "refused", output: shown };
    // What the model saw was masked or summarised. The user's view still has the output, but no exit code.
    return display ? exited(display) : { ...exited(""), cut: "end" };
  }
  const hookNote = shown.lastIndexOf("\n\n<hook_context>");
  const { body, found } = splitNote(shown.slice(start.length, hookNote < 0 ? undefined : hookNote), TRAILER);
  const { code, signal = "0" } = found?.groups ?? {};
  const output = notice && display && display.length > body.length ? display : body.replace(/^\(empty\)$/, "");
  const lost = notice && output !== display ? { cut: "middle" as const, outputFile } : {};
  const killed = code === "(none)" || (signal !== "0" && signal !== "(none)");
  if (killed) return { state: "interrupted", output, ...lost };
  // An `echo "Exit Code: $?"` at the end of a command looks just like the client's line.
  const line = `Exit Code: ${code}`;
  if (code && display?.trimEnd().endsWith(line) && !body.trimEnd().endsWith(line)) return exited(display, 0);
  return { ...exited(output, code ?? (status === "done" ? 0 : undefined)), ...lost };
}
