import { type Dirent, readdirSync } from "node:fs";
import { homedir } from "node:os";
import type { Environment } from "./client.ts";

export function userHome(environment: Environment): string {
  return environment.HOME || environment.USERPROFILE || homedir();
}

/** A folder's entries. A client that was never used has no folder, which is no error. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
