import { TickmarkError } from "../../base/errors.ts";
import { readBlobs } from "../../git/blobs.ts";
import type { Git } from "../../git/git.ts";
import type { Files } from "./store.ts";

/** One checkpoint's tree. */
export interface Folder {
  git: Git;
  id: string;
  files: Files;
}

/** The content of each file, unless together they are larger than `maxBytes`. */
export function readFiles({ git, id, files }: Folder, paths: readonly string[], maxBytes: number): Buffer[] {
  const ids = paths.map((path) => files.get(path) ?? "");
  const sizes = git.run(["cat-file", "--batch-check=%(objectsize)"], ids.join("\n")).stdout.toString().split("\n");
  if (sizes.reduce((sum, size) => sum + (/^\d+$/.test(size) ? Number(size) : 0), 0) > maxBytes) {
    throw new TickmarkError(`${paths[0]} of checkpoint ${id} is larger than the limit of ${maxBytes >> 20} MiB.`);
  }
  const blobs = readBlobs(git, ids, maxBytes);
  return ids.map((blob, index) => {
    const content = blobs.get(blob);
    if (content instanceof Buffer) return content;
    throw new TickmarkError(
      `This clone lacks ${paths[index]} of checkpoint ${id}. In a partial clone, "git cat-file -e ${blob}" fetches it.`,
    );
  });
}

/** A file and its continuations, `NAME.001` and so on. Empty when there is no such file. */
export function chunkPaths({ id, files }: Folder, path: string): string[] {
  const numberOf = (other: string) => (other === path ? 0 : Number(other.slice(path.length + 1)));
  const chunks = [...files.keys()]
    .filter((other) => other.startsWith(path) && /^(?:\.\d+)?$/.test(other.slice(path.length)))
    .sort((a, b) => numberOf(a) - numberOf(b));
  if (chunks.some((chunk, index) => numberOf(chunk) !== index)) {
    throw new TickmarkError(`A part of ${path} is missing from checkpoint ${id}.`);
  }
  return chunks;
}

/** For a file without which the job can still be done: the error in place of the result. */
export function attempt<T>(read: () => T): T | TickmarkError {
  try {
    return read();
  } catch (error) {
    if (error instanceof TickmarkError) return error;
    throw error;
  }
}
