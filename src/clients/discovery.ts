import { statSync } from "node:fs";
import { TickmarkError } from "../base/errors.ts";
import { isWithin, resolvePath } from "../base/paths.ts";
import { otherWorktrees, repositoryRoot } from "../git/worktrees.ts";
import type { Environment } from "./client.ts";
import { CLIENTS } from "./index.ts";
import { streamSession } from "./read-session.ts";

/**
 * The transcript of the latest session in the project that holds `directory`. A session in this working
 * tree comes before a later one in another working tree of the same repository.
 */
export function findLatestSession(directory: string, environment: Environment = process.env): string {
  const root = repositoryRoot(directory);
  const others = root ? otherWorktrees(root) : [];
  const nested = others.filter((tree) => isWithin(root ?? "", tree));
  const file =
    latestIn([root ?? directory], nested, environment) ??
    (root ? latestIn(others, [], environment) : latestAbove(directory, environment));
  if (file) return file;
  const homes = CLIENTS.map((client) => `  ${client.home(environment)} (${client.title})`).join("\n");
  throw new TickmarkError(
    `No agent session found for ${root ?? directory}. Looked in:\n${homes}\nName a transcript with --file, or try "tickmark demo".`,
  );
}

function latestIn(
  projects: readonly string[],
  excluded: readonly string[],
  environment: Environment,
): string | undefined {
  const holds = (folders: readonly string[], path: string) =>
    folders.some((folder) => isWithin(resolvePath("", folder), path));
  return latest(projects, environment, (started) => holds(projects, started) && !holds(excluded, started));
}

/** Outside git a project has no known top, so a session started in a folder above counts too. */
function latestAbove(directory: string, environment: Environment): string | undefined {
  const here = resolvePath("", directory);
  const home = resolvePath("", environment.HOME ?? "/");
  return latest([""], environment, (started) => isWithin(started, here) && !isWithin(started, home));
}

function latest(
  projects: readonly string[],
  environment: Environment,
  belongs: (started: string) => boolean,
): string | undefined {
  if (!projects.length) return undefined;
  return CLIENTS.flatMap((client) => client.transcripts(client.home(environment), projects))
    .map((file) => ({ file, changed: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.changed - a.changed)
    .find(({ file }) => isWorkIn(file, belongs))?.file;
}

/** Reads only as far as the session's folder and, if that belongs, the agent's first action. */
function isWorkIn(file: string, belongs: (started: string) => boolean): boolean {
  let inProject: boolean | undefined;
  let worked = false;
  try {
    streamSession(
      file,
      {
        event(event) {
          if (event.type === "context" && event.directory) inProject ??= belongs(event.directory);
          worked ||= event.type === "call" || event.type === "message";
        },
        unread() {},
        wantsRead: () => false,
      },
      () => inProject === false || worked,
    );
  } catch (error) {
    if (!(error instanceof TickmarkError)) throw error;
  }
  return inProject === true && worked;
}
