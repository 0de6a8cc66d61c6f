import { asList, asObject, asString, type JsonObject } from "../../base/json.ts";
import type { FileChange, Hunk } from "../../session/events.ts";
import type { ToolResult } from "./command-results.ts";

export function filePathOf(input: JsonObject): string | undefined {
  return asString(input.file_path) ?? asString(input.notebook_path);
}

export function fileChange(tool: string, input: JsonObject, result: ToolResult | undefined): FileChange {
  const details = asObject(result?.details);
  const previous = asString(details.originalFile) ?? asString(details.originalFileContents);
  if (tool === "NotebookEdit") return { kind: "write" };
  if (tool === "Write") {
    const created = details.type === "create" || result?.text.startsWith("File created") === true;
    return { kind: "write", content: asString(input.content), previous, created };
  }
  const edits = tool === "MultiEdit" ? asList(input.edits).map(asObject) : [input];
  return { kind: "replace", hunks: edits.map(hunkOf), previous };
}

function hunkOf(edit: JsonObject): Hunk {
  const hunk = { before: asString(edit.old_string) ?? "", after: asString(edit.new_string) ?? "" };
  return edit.replace_all === true ? { ...hunk, everywhere: true } : hunk;
}

/** What a `Read` showed, without the line numbers that the client adds. */
export function readContent(input: JsonObject, result: ToolResult): { content: string; whole: boolean } {
  const file = asObject(asObject(result.details).file);
  const content = asString(file.content);
  if (content !== undefined) return { content, whole: file.numLines === file.totalLines };
  const lines = result.text.split("\n").flatMap((line) => /^ {0,8}\d+[→\t](.*)/.exec(line)?.[1] ?? []);
  if (!lines.length) return { content: result.text, whole: false };
  return {
    content: lines.join("\n"),
    whole: input.offset === undefined && input.limit === undefined && lines.length < 2000,
  };
}
