import type { FileChange, Hunk } from "./events.ts";

export interface PatchedFile {
  /** As the patch writes it. */
  path: string;
  change: FileChange;
}

/** The hunks of a diff body, each with its context lines on both sides. */
export function hunksOf(lines: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let before: string[] = [];
  let after: string[] = [];
  let changed = false;
  const close = () => {
    if (changed) hunks.push({ before: before.join("\n"), after: after.join("\n") });
    [before, after, changed] = [[], [], false];
  };
  for (const [index, line] of lines.entries()) {
    if (line.startsWith("@@")) close();
    else if (line.startsWith("-") || line.startsWith("+")) {
      (line.startsWith("-") ? before : after).push(line.slice(1));
      changed = true;
    } else if (line.startsWith(" ") || (line === "" && index < lines.length - 1)) {
      before.push(line.slice(1));
      after.push(line.slice(1));
    }
  }
  close();
  return hunks;
}

function addedFile(body: readonly string[]): FileChange {
  return { kind: "write", content: `${hunksOf(body)[0]?.after ?? ""}\n`, created: true };
}

/** Reads the `*** Begin Patch` format of `apply_patch`, or a unified diff. */
export function parsePatch(patch: string): PatchedFile[] {
  const lines = patch.split(/\r?\n/);
  return patch.includes("*** Begin Patch") ? parseEnvelope(lines) : parseUnified(lines);
}

function parseEnvelope(lines: readonly string[]): PatchedFile[] {
  const sections: { action: string; path: string; movedTo?: string; body: string[] }[] = [];
  for (const line of lines) {
    if (line === "*** End Patch") break;
    const [, action, path = ""] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/.exec(line) ?? [];
    const current = sections.at(-1);
    if (action === "Move to" && current) current.movedTo = path.trim();
    else if (action) sections.push({ action, path: path.trim(), body: [] });
    else current?.body.push(line);
  }
  return sections.flatMap(({ action, path, movedTo, body }): PatchedFile[] => {
    if (action === "Add File") return [{ path, change: addedFile(body) }];
    if (action === "Delete File") return [{ path, change: { kind: "delete" } }];
    return updatedFile(path, movedTo, hunksOf(body));
  });
}

export function updatedFile(path: string, movedTo: string | undefined, hunks: Hunk[]): PatchedFile[] {
  const edit: PatchedFile = { path: movedTo ?? path, change: { kind: "replace", hunks } };
  return movedTo ? [{ path: movedTo, change: { kind: "rename", from: path } }, edit] : [edit];
}

function parseUnified(lines: readonly string[]): PatchedFile[] {
  const starts = lines.flatMap((line, index) =>
    line.startsWith("--- ") && lines[index + 1]?.startsWith("+++ ") ? [index] : [],
  );
  const pathAt = (index: number) =>
    (lines[index] ?? "")
      .slice(4)
      .replace(/\t.*/, "")
      .replace(/^[ab]\//, "");
  return starts.map((start, position): PatchedFile => {
    const [from, to] = [pathAt(start), pathAt(start + 1)];
    const body = lines.slice(start + 2, starts[position + 1]);
    if (to === "/dev/null") return { path: from, change: { kind: "delete" } };
    return { path: to, change: from === "/dev/null" ? addedFile(body) : { kind: "replace", hunks: hunksOf(body) } };
  });
}
