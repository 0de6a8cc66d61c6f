import type { Actor, CommandResult } from "../../session/events.ts";
import { exited, noResult } from "../common/values.ts";
import type { Entry } from "./history.ts";

export interface Run {
  line: number;
  actor: Actor;
  command: string;
  result: CommandResult;
}

const TYPED = /^(?:\/(run|test|git) |(!))\s*(\S[\s\S]*)/;
const OWN_NOTICE = /^(?:Add(?:ed \d+ lines? of| [\d.]+k tokens of command| (?:the|command)) output to the chat|\^C |$)/;
const LINT_START = "## Running: ";
const LINT_END = /^(?:## See relevant line|# Fix any errors|Attempt to fix |Fix lint errors in |Commit [\da-f]{7})/;

const failedUnseen = (): CommandResult => ({ state: "exited", succeeded: false, output: "", cut: "end" });

/** `/run`, `/test`, `/git` or `!`. Newer versions log the output of `/git` alone. */
export function typedRun(typed: Entry, notices: readonly Entry[]): Run | undefined {
  const [, name, , rest] = TYPED.exec(typed.lines.join("\n")) ?? [];
  if (!rest) return undefined;
  const texts = notices.map(({ lines }) => lines.join("\n"));
  const [first = ""] = texts;
  const logged = OWN_NOTICE.test(first) ? undefined : first;
  let result = logged === undefined ? noResult() : exited(logged);
  // `/test` adds the output to the chat only when the command fails.
  if (name === "test" && texts.some((text) => /^Added \d+ lines? of output/.test(text))) {
    result = logged === undefined ? failedUnseen() : { ...result, succeeded: false };
  }
  return { line: typed.line, actor: "user", command: name === "git" ? `git ${rest}` : rest, result };
}

/** The commands that the client ran by itself. It logs a linter or a test command only when it fails. */
export function automaticRuns(notices: readonly Entry[], testCommand: string | undefined): Run[] {
  const runs: Run[] = [];
  let lint: Run | undefined;
  let approved = false;
  for (const { line, lines } of notices) {
    const [text = ""] = lines;
    const add = (command: string, result: CommandResult) => runs.push({ line, actor: "agent", command, result });
    const last = runs.at(-1);
    const status = text.startsWith("Command '") ? /' exited with status (\d+)$/.exec(text)?.[1] : undefined;
    if (text.startsWith(LINT_START)) {
      add(text.slice(LINT_START.length), { state: "exited", succeeded: false, output: "" });
      lint = runs.at(-1);
    } else if (lint && !LINT_END.test(text)) lint.result.output += `${lines.join("\n")}\n`;
    else {
      lint = undefined;
      approved ||= text.startsWith("Run shell command");
      if (approved && text.startsWith("Running ")) add(text.slice("Running ".length), noResult());
      else if (status && last) last.result = { ...failedUnseen(), exitCode: Number(status) };
      else if (testCommand && text.startsWith("Attempt to fix test errors?")) add(testCommand, failedUnseen());
    }
  }
  return runs;
}
