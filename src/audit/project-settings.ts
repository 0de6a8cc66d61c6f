import { loadSettings, type Settings } from "../settings/settings.ts";

/** Reads `.tickmark.json` from `directory`, or from the nearest folder above it within its repository. */
export function projectSettings(directory: string): Promise<Settings> {
  return loadSettings(directory, async () => (await import("./rules.ts")).RULES.map(({ id }) => id));
}
