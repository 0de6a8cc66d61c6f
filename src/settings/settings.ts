import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { CheckKind } from "../session/check-kind.ts";

export const SETTINGS_FILE = ".tickmark.json";

/** A project's settings. Nothing in them can make an audit run a command or reach the network. */
export interface Settings {
  /** For each kind, how the project's own commands of that kind begin. */
  commands?: Partial<Record<CheckKind | "checks", string[]>>;
  /** Verdict codes, claim kinds, integrity rules and requirement codes that raise no alarm. */
  rules?: Record<string, "on" | "off">;
  /** The default for `--require`. */
  require?: CheckKind[];
}

/** The settings in `directory` or the nearest folder above it, up to the top of its repository. */
export async function loadSettings(directory: string, knownRules: () => Promise<readonly string[]>): Promise<Settings> {
  for (let folder = resolve(directory); ; folder = dirname(folder)) {
    const file = join(folder, SETTINGS_FILE);
    // Most projects have no settings, and should not pay for loading the parser.
    if (existsSync(file)) return (await import("./parse.ts")).readSettings(file, await knownRules());
    if (folder === dirname(folder) || existsSync(join(folder, ".git"))) return {};
  }
}
