import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { TickmarkError } from "../base/errors.ts";

export interface SessionFlags {
  file?: string;
  repo?: string;
}

export function projectDirectory({ repo }: SessionFlags): string {
  if (repo && !existsSync(repo)) throw new TickmarkError(`There is no folder ${repo}.`);
  return resolve(repo ?? ".");
}

export async function transcriptFor(flags: SessionFlags): Promise<string> {
  return flags.file ?? (await import("../clients/discovery.ts")).findLatestSession(projectDirectory(flags));
}
