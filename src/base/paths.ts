// A transcript's paths come from another machine, perhaps another system. They are compared as text,
// with forward slashes and upper-case drive letters.
import { posix } from "node:path";

const DRIVE = /^[A-Za-z]:(?:[\\/]|$)/;
const HOME = /^(?:\/root|\/home\/[^/]+|\/Users\/[^/]+|[A-Z]:\/Users\/[^/]+)(?=\/|$)/;

export function isAbsolute(path: string): boolean {
  return path.startsWith("/") || DRIVE.test(path);
}

/** `path` as seen from `directory`. It stays relative when the directory is unknown (""). */
export function resolvePath(directory: string, path: string): string {
  if (path === ".") return directory;
  let written = path.replaceAll("\\", "/");
  if (DRIVE.test(directory)) written = written.replace(/^\/([a-zA-Z])(?=\/)/, "$1:");
  if (written === "~" || written.startsWith("~/")) {
    return tidy(`${HOME.exec(directory)?.[0] ?? "/~"}${written.slice(1)}`);
  }
  return tidy(isAbsolute(written) || !directory ? written : `${directory}/${written}`);
}

function tidy(path: string): string {
  if (path.length > 1 && path.startsWith("/") && !/\/(?:\.{0,2}(?:\/|$)|private\/)/.test(path)) return path;
  // macOS reports the same temporary folders under two names.
  const normal = posix.normalize(path).replace(/^\/private(?=\/(?:tmp|var)\b)/, "");
  const trimmed = normal.length > 1 && normal.endsWith("/") ? normal.slice(0, -1) : normal;
  if (trimmed === ".") return "";
  return DRIVE.test(trimmed) ? trimmed.charAt(0).toUpperCase() + trimmed.slice(1) : trimmed;
}

/** Whether `path` is `directory` or lies below it. An unknown directory ("") holds everything. */
export function isWithin(directory: string, path: string): boolean {
  if (!directory || directory === "/") return true;
  return path.startsWith(directory) && (path.length === directory.length || path[directory.length] === "/");
}

/** The short form of `path` for someone working in `directory`. */
export function relativePath(directory: string, path: string): string {
  if (!directory || directory === "/" || !isWithin(directory, path)) return path;
  return path.slice(directory.length + 1) || ".";
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** Lower-case, without the dot; "" when there is none. */
export function extensionOf(path: string): string {
  const name = baseName(path);
  const dot = name.lastIndexOf(".");
  return dot > 0 ? name.slice(dot + 1).toLowerCase() : "";
}
