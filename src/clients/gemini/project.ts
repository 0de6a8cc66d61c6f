import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { modifiedAt } from "../folders.ts";

/** The project for which the client keeps this folder. */
export function recordedProject(folder: string): string | undefined {
  const note = join(folder, ".project_root");
  try {
    return modifiedAt(note) === undefined ? undefined : readFileSync(note, "utf8").trim() || undefined;
  } catch {
    return undefined;
  }
}

export function projectHashOf(project: string): string {
  // Loaded here because only this client needs it and every start would pay for it.
  const crypto: typeof import("node:crypto") = createRequire(import.meta.url)("node:crypto");
  const native = /^[A-Z]:/.test(project) ? project.replaceAll("/", "\\") : project;
  return crypto.createHash("sha256").update(native).digest("hex");
}
