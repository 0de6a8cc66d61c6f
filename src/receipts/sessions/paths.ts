import { isAbsolute, isWithin, relativePath } from "../../base/paths.ts";

/** Turns a path of the session into one of the tree. Undefined for one outside it. */
export type InTree = (path: string) => string | undefined;

/** False for a word that the shell would have expanded, or a piece of a script that was taken for a file's name. */
export const isPathLike = (path: string): boolean => /^[^*?$`{}'"=;|<>\n]{1,300}$/.test(path) && !path.includes("()");

export function below(top: string): InTree {
  return (path) => {
    const short = isWithin(top, path) ? relativePath(top, path) : path;
    return isAbsolute(short) || short.startsWith("../") ? undefined : short;
  };
}
