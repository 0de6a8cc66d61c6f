// Where hooks go, and which clients are in use.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { TickmarkError } from "../../base/errors.ts";
import type { HookClient } from "../client.ts";
import { HOOK_CLIENTS } from "../clients/index.ts";
import { programsNamed } from "./command.ts";

export interface Place {
  client: HookClient;
  scope: "project" | "global";
  file: string;
}

export function placeOf(client: HookClient, scope: Place["scope"], project: string): Place {
  return { client, scope, file: resolve(scope === "global" ? client.home(process.env) : project, client.files[scope]) };
}

export function isInUse(client: HookClient, project: string): boolean {
  const [folder = ""] = client.files.project.split("/");
  // Nearly every repository has a .github folder.
  const inProject = existsSync(join(project, folder === ".github" ? client.files.project : folder));
  return inProject || existsSync(client.home(process.env)) || programsNamed(client.program).length > 0;
}

export function clientsNamed(names: readonly string[]): HookClient[] {
  const clients = names
    .flatMap((list) => list.split(","))
    .map((name) => {
      const client = HOOK_CLIENTS.find(({ id, program }) => name === id || name === program);
      if (!client) throw new TickmarkError(`There is no hook for "${name}". ${CHOICES}`);
      return client;
    });
  return [...new Set(clients)];
}

export const CHOICES = `--client takes ${HOOK_CLIENTS.map(({ id }) => id).join(", ")}.`;
