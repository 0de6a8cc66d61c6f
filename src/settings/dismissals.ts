// One line is appended for each dismissal and each undoing, so writers never overwrite each other.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, TickmarkError } from "../base/errors.ts";
import { asObject, tryParse } from "../base/json.ts";
import { safeText } from "../base/mask.ts";
import { stateDirectory } from "./state.ts";

const dismissalsFile = () => join(stateDirectory(), "dismissed.jsonl");

export function dismissedIds(): Set<string> {
  const ids = new Set<string>();
  const file = dismissalsFile();
  try {
    for (const line of existsSync(file) ? readFileSync(file, "utf8").split("\n") : []) {
      const { id, dismissed } = asObject(tryParse(line));
      if (typeof id === "string") ids[dismissed === false ? "delete" : "add"](id);
    }
  } catch (error) {
    throw new TickmarkError(`Cannot read ${file}: ${causeOf(error)}.`);
  }
  return ids;
}

export function recordDismissal(id: string, dismissed: boolean, reason?: string): void {
  const entry = { version: 1, id, dismissed, reason: reason && safeText(reason), time: new Date().toISOString() };
  try {
    mkdirSync(stateDirectory(), { recursive: true, mode: 0o700 });
    // The leading newline keeps this entry whole after a line that a crash left torn.
    appendFileSync(dismissalsFile(), `\n${JSON.stringify(entry)}\n`, { mode: 0o600 });
  } catch (error) {
    throw new TickmarkError(`Cannot write ${dismissalsFile()}: ${causeOf(error)}.`);
  }
}
