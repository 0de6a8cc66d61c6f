import { join } from "node:path";
import { isObject } from "../../base/json.ts";
import { wordSet } from "../../base/text.ts";
import type { Client } from "../client.ts";
import { entriesOf, userHome } from "../folders.ts";
import { CodexReader } from "./reader.ts";

const ROW_TYPES = wordSet("session_meta response_item event_msg turn_context");

export const codex: Client = {
  id: "codex",
  title: "Codex",
  recognises: (row) =>
    (typeof row.type === "string" && ROW_TYPES.has(row.type) && isObject(row.payload)) ||
    row.record_type === "state" ||
    (row.type === undefined && "id" in row && "timestamp" in row && "instructions" in row),
  createReader: (_file, sink) => new CodexReader(sink),
  home: (environment) => join(environment.CODEX_HOME || join(userHome(environment), ".codex"), "sessions"),
  // Sessions are filed by date, so any of them may belong to the project.
  transcripts: (home) => rollouts(home),
};

function rollouts(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (entry.isDirectory()) return rollouts(join(folder, entry.name));
    return entry.name.endsWith(".jsonl") ? [join(folder, entry.name)] : [];
  });
}
