import type { Reading } from "../runner.ts";

export interface Diagnostic {
  file: string;
  message: string;
  /** The check that golangci-lint or staticcheck names in brackets. The Go toolchain names none. */
  check?: string;
}

/** A test's log has no column, which keeps it from passing for a diagnostic. */
const DIAGNOSTIC = /^(\S+\.go):\d+:\d+: (?!warning: |note: )(.*)/;
const CHECK = / \((\w{2,30})\)$/;

export function diagnosticOf(text: string): Diagnostic | undefined {
  const [, file, message] = DIAGNOSTIC.exec(text) ?? [];
  if (file === undefined || message === undefined) return undefined;
  return { file, message, check: CHECK.exec(message)?.[1] };
}

/** The `failures` and `passes` of a reading: without repeats, capped, and left out when there are none. */
export function names(failures: readonly string[], passes: readonly string[] = []): Partial<Reading> {
  const capped = (list: readonly string[]) => [...new Set(list)].filter(Boolean).slice(0, 200);
  const [failed, passed] = [capped(failures), capped(passes)];
  return { ...(failed.length ? { failures: failed } : {}), ...(passed.length ? { passes: passed } : {}) };
}

/**
 * Reads a tool that prints its problems and no verdict. `fileOf` gives the file that a line finds fault with,
 * "" for a problem that belongs to no file, and undefined for any other line.
 */
export function readProblems(
  lines: readonly string[],
  fileOf: (text: string, index: number) => string | undefined,
): Reading[] {
  const found = lines.map(fileOf);
  const line = found.findIndex((file) => file !== undefined);
  if (line < 0) return [];
  const files = found.filter((file) => file !== undefined);
  return [{ outcome: "failed", basis: "progress", line, counts: { failed: files.length }, ...names(files) }];
}

/** The go command gave up before it looked at any code. */
export const CANNOT_LOAD =
  /^(?:stat \S+: directory not found$|no Go files in |go: (?:cannot find main module|go\.mod file not found|updates to go\.mod needed|errors parsing go\.mod)|pattern \S+: directory prefix |package \S+ is not in (?:std|GOROOT)|\timports \S+: import cycle not allowed)/;
