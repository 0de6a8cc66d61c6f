// Each file's first and latest text in a session, rebuilt from edits and reads. What the record does not
// give stays unknown, and is never guessed.
import { isWithin } from "../base/paths.ts";
import type { FileChange, Hunk, Place } from "../session/events.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { ShellEdit } from "./shell-edits.ts";

/** Texts beyond these sizes are not kept, and their files count as changed in an unknown way. */
const MAX_TEXT = 1 << 20;
const MAX_KEPT = 24 << 20;
const MAX_FILES = 5000;
const MAX_FRAGMENTS = 200;

export interface FileVersions {
  /** Before the session's first change. Null: it did not exist. Undefined: unknown. */
  first?: string | null;
  /** After the last change, likewise. */
  latest?: string | null;
  /** The known pieces of each change, for when `first` or `latest` is unknown. */
  fragments: (Hunk & { place: Place })[];
  /** Some change left neither a text nor fragments. */
  gap?: boolean;
  /** Someone else changed it in between, so comparing `first` with `latest` would blame the agent for that. */
  interleaved?: boolean;
  movedFrom?: string;
  /** Absent for a file that was only read. */
  firstPlace?: Place;
  place?: Place;
}

export interface FileHistory {
  files: Map<string, FileVersions>;
  /** The files' versions at the last commit, and those that a stash or a copy put aside. */
  committed: Map<string, FileVersions>;
  stashes: Map<string, FileVersions>[];
  copies: Map<string, { from: string; versions: FileVersions }>;
  kept: number;
}

export const emptyHistory = (): FileHistory => ({
  files: new Map(),
  committed: new Map(),
  stashes: [],
  copies: new Map(),
  kept: 0,
});

const untouched = (): FileVersions => ({ fragments: [] });

function sizeOf({ first, latest, fragments }: FileVersions): number {
  return fragments.reduce(
    (sum, { before, after }) => sum + before.length + after.length,
    (first?.length ?? 0) + (latest?.length ?? 0),
  );
}

/** Versions are replaced, never changed in place, so that a stash or a copy can hold on to one. */
function put(history: FileHistory, path: string, versions: FileVersions): void {
  const known = history.files.get(path);
  if (!known && history.files.size >= MAX_FILES) return;
  history.kept -= known ? sizeOf(known) : 0;
  const fits =
    history.kept + sizeOf(versions) <= MAX_KEPT &&
    (versions.latest?.length ?? 0) <= MAX_TEXT &&
    versions.fragments.length <= MAX_FRAGMENTS;
  const kept = fits ? versions : { fragments: [], gap: true, firstPlace: versions.firstPlace, place: versions.place };
  history.kept += sizeOf(kept);
  history.files.set(path, kept);
}

export function recordRead(history: FileHistory, path: string, content: string): void {
  const known = history.files.get(path);
  if (!known?.place) {
    if (history.kept < MAX_KEPT / 2) put(history, path, { first: content, latest: content, fragments: [] });
  } else if (known.latest === undefined && known.first !== undefined)
    put(history, path, { ...known, latest: content, gap: false });
}

export function recordChange(history: FileHistory, edit: ShellEdit | { type: "commit" }, place: Place): void {
  const { files } = history;
  const changedUnder = (folders: readonly string[]) =>
    [...files].filter(([path, { place }]) => place && folders.some((folder) => isWithin(folder, path)));
  const revert = (path: string, { first }: FileVersions) => {
    const committed = history.committed.get(path);
    if (committed || first !== null) put(history, path, committed ?? untouched());
  };
  if (edit.type === "commit") history.committed = new Map(files);
  else if (edit.type === "restore") for (const [path, versions] of changedUnder([edit.path])) revert(path, versions);
  else if (edit.type === "stash") {
    const dirty = changedUnder(edit.paths.length ? edit.paths : [""]);
    history.stashes = [...history.stashes.slice(-4), new Map(dirty)];
    for (const [path, versions] of dirty) revert(path, versions);
  } else if (edit.type === "unstash")
    for (const [path, versions] of history.stashes.pop() ?? []) put(history, path, versions);
  else if (edit.type === "sweep") {
    // What was only read may be out of date now.
    for (const [path, versions] of files) if (!versions.place) put(history, path, untouched());
  } else if (edit.type === "copy") copy(history, edit.path, edit.from, place);
  else if (edit.type === "change") change(history, edit.path, edit.change, place);
}

function copy(history: FileHistory, path: string, from: string, place: Place): void {
  const backup = history.copies.get(from);
  const source = history.files.get(from) ?? untouched();
  if (backup?.from === path) put(history, path, backup.versions);
  else change(history, path, { kind: "write", content: source.latest ?? undefined }, place);
  if (history.copies.size > 50) history.copies.clear();
  history.copies.set(path, { from, versions: source });
}

function change(history: FileHistory, path: string, what: FileChange, place: Place): void {
  const known = history.files.get(path) ?? untouched();
  const places = { place, firstPlace: known.firstPlace ?? place };
  if (what.kind === "rename") {
    const source = history.files.get(what.from) ?? untouched();
    const backup = history.copies.get(what.from);
    const movedFrom = source.movedFrom ?? (source.first === null ? undefined : what.from);
    put(
      history,
      path,
      backup?.from === path
        ? backup.versions
        : { ...source, ...places, movedFrom: movedFrom === path ? undefined : movedFrom },
    );
    put(history, what.from, untouched());
    return;
  }
  const versions = { ...withPrevious(known, what.previous, path), ...places };
  if (what.kind === "delete") {
    const inside = [...history.files.keys()].filter((file) => file !== path && isWithin(path, file));
    for (const file of inside) change(history, file, { kind: "delete" }, place);
    if (!inside.length) put(history, path, { ...versions, latest: null });
  } else if (what.kind === "write") {
    const first = what.created && !known.place ? null : versions.first;
    const whole =
      typeof versions.latest === "string" && what.content !== undefined
        ? [{ before: versions.latest, after: what.content, place }]
        : [];
    put(history, path, {
      ...versions,
      first,
      latest: what.content,
      fragments: [...versions.fragments, ...whole],
      gap: !whole.length && first !== null,
    });
  } else {
    const latest = what.hunks.reduce(applied, versions.latest);
    put(history, path, {
      ...versions,
      latest,
      fragments: [...versions.fragments, ...what.hunks.map((hunk) => ({ ...hunk, place }))],
    });
  }
}

/** Takes in the whole text that a client recorded just before an edit. */
function withPrevious(known: FileVersions, previous: string | undefined, path: string): FileVersions {
  if (previous === undefined) return known;
  if (!known.place) return { ...known, first: previous, latest: previous };
  const { latest } = known;
  const drifted =
    typeof latest === "string" && latest !== previous && fingerprintOf(latest, path) !== fingerprintOf(previous, path);
  return {
    ...known,
    latest: previous,
    interleaved: known.interleaved || drifted,
    gap: known.gap && known.first === undefined,
  };
}

function applied(text: string | null | undefined, { before, after, everywhere }: Hunk): string | undefined {
  if (text === null) return after;
  if (text === undefined || !text.includes(before)) return undefined;
  if (!before) return text + after;
  if (!everywhere) return text.replace(before, () => after);
  const parts = text.split(before);
  return parts.length * after.length > MAX_TEXT ? undefined : parts.join(after);
}
