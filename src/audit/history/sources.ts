// Which files a history covers.
import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, join } from "node:path";
import { causeOf } from "../../base/errors.ts";
import { entriesIn, isHistory, sessionsIn } from "../../clients/aider/history.ts";

export interface Source {
  /** What `audit` takes. */
  file: string;
  /** The file on disk. Absent for a session in a client's database. */
  path?: string;
  /** A named file has to be a transcript. One that was found in a folder or a client's store may be something else. */
  origin: "named" | "folder" | "store";
  bytes: number;
  /** In milliseconds. */
  modified: number;
}

export interface Failure {
  file: string;
  message: string;
}

export interface Listing {
  sources: Source[];
  passedOver: number;
  failures: Failure[];
}

/** What is kept in these belongs to the session beside them, and is read with it. */
export const SIDE_FOLDERS = ["subagents", "tool-results"];
const NEVER_ENTERED = [".git", "node_modules"];

/** The files in the order given, each folder's by name. A file that is reached twice is listed once. */
export function listPaths(paths: readonly string[]): Listing {
  const listing: Listing = { sources: [], passedOver: 0, failures: [] };
  const seen = new Set<string>();
  const named = new Set(paths.map((path) => identityOf(path, statsOf(path))));

  function visit(path: string, origin: Source["origin"], aside: boolean): void {
    const stats = statsOf(path);
    const identity = identityOf(path, stats);
    if (seen.has(identity)) return;
    seen.add(identity);
    const wanted = named.has(identity);
    if (stats?.isDirectory()) enter(path, aside && !wanted);
    else if (stats?.isFile() && (wanted || !aside))
      listing.sources.push(...sessionsOf(path, wanted ? "named" : origin, stats));
    else if (!wanted) listing.passedOver++;
    else if (stats) listing.failures.push({ file: path, message: `${path} is not a regular file.` });
    // It may name one session of a file or a database. If not, the audit says what is wrong.
    else listing.sources.push({ file: path, origin: "named", bytes: 0, modified: Number.POSITIVE_INFINITY });
  }

  function enter(folder: string, aside: boolean): void {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      listing.failures.push({ file: folder, message: `Cannot read ${folder}: ${causeOf(error)}.` });
    }
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (NEVER_ENTERED.includes(entry.name)) continue;
      visit(join(folder, entry.name), "folder", aside || (entry.isDirectory() && SIDE_FOLDERS.includes(entry.name)));
    }
  }

  for (const path of paths) visit(path, "named", false);
  return listing;
}

/** The sessions that the clients keep for the project in `directory`, or for every project. */
export async function listStores(directory: string | undefined): Promise<Listing> {
  const { listTranscripts } = await import("../../clients/discovery.ts");
  const sources = listTranscripts(directory).flatMap(({ file, modified }): Source[] => {
    const stats = statsOf(file);
    return stats ? sessionsOf(file, "store", stats) : [{ file, origin: "store", bytes: 0, modified }];
  });
  return { sources: latestFirst(sources), passedOver: 0, failures: [] };
}

export function latestFirst(sources: readonly Source[]): Source[] {
  return sources.toSorted((a, b) => b.modified - a.modified || b.file.localeCompare(a.file, "en", { numeric: true }));
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function identityOf(path: string, stats: Stats | undefined): string {
  try {
    return stats ? realpathSync.native(path) : path;
  } catch {
    return path;
  }
}

function sessionsOf(path: string, origin: Source["origin"], { size, mtimeMs }: Stats): Source[] {
  const numbers = /(?:aider|history).*\.md$/.test(basename(path)) ? aiderSessions(path) : [];
  const files = numbers.length > 1 ? numbers.map((number) => `${path}#${number}`) : [path];
  return files.map((file) => ({ file, path, origin, bytes: size, modified: mtimeMs }));
}

/** Aider keeps all of a project's sessions in one file. */
function aiderSessions(path: string): number[] {
  try {
    const text = readFileSync(path, "utf8");
    return (isHistory(text) ? sessionsIn(text) : []).flatMap((session, index) =>
      entriesIn(session).some(({ kind }) => kind === "reply") ? [index + 1] : [],
    );
  } catch {
    // The audit reports why the file cannot be read.
    return [];
  }
}
