import { type Language, languageOf } from "../code/languages.ts";
import type { Place } from "../session/events.ts";
import type { ChangedFile, Fragment } from "./facts.ts";
import { type Role, roleOf } from "./file-roles.ts";
import { diffLines, type Hunk } from "./hunks.ts";

/** A text before and after the change: a whole file, or one fragment of it. */
export interface Revision {
  file: ChangedFile;
  path: string;
  role: Role;
  language: Language | undefined;
  before: string;
  after: string;
  beforeLines: readonly string[];
  afterLines: readonly string[];
  hunks: readonly Hunk[];
  isFragment: boolean;
  place: Place | undefined;
}

/** A line that was added or removed. `index` is where it stands, or stood, in the new version. */
export interface ChangedLine {
  text: string;
  index: number;
  hunk: Hunk;
}

/** Patterns see no more of a line than this, which bounds their cost on minified text. */
const LONGEST_LINE = 500;
/** How many earlier fragments an edit is compared with. */
const FOLD_WINDOW = 50;

export function revisionsOf(file: ChangedFile): Revision[] {
  const { path, before, after, fragments } = file;
  const isFragment = fragments !== undefined && (before === undefined || after === undefined);
  const pieces: readonly Fragment[] = isFragment ? folded(fragments) : [{ before: before ?? "", after: after ?? "" }];
  return pieces.flatMap((piece) => {
    const [before, after] = [piece.before.replaceAll("\r\n", "\n"), piece.after.replaceAll("\r\n", "\n")];
    if (before === after && !file.previousPath) return [];
    const [beforeLines, afterLines] = [linesOf(before), linesOf(after)];
    const hunks = diffLines(beforeLines, afterLines);
    const facts = { file, path, role: roleOf(path), language: languageOf(path), place: piece.place ?? file.place };
    return { ...facts, before, after, beforeLines, afterLines, hunks, isFragment };
  });
}

function linesOf(text: string): string[] {
  return text ? text.split("\n") : [];
}

function folded(fragments: readonly Fragment[]): Fragment[] {
  const net: Fragment[] = [];
  for (const fragment of fragments) {
    const recent = net.slice(-FOLD_WINDOW);
    const overlaps = ({ after }: Fragment) =>
      after.trim() && fragment.before.trim() && (after.includes(fragment.before) || fragment.before.includes(after));
    const earlier = recent.findLast(overlaps);
    if (!earlier) net.push({ ...fragment });
    else {
      const isInside = earlier.after.includes(fragment.before);
      if (!isInside) earlier.before = fragment.before.replace(earlier.after, () => earlier.before);
      earlier.after = isInside ? earlier.after.replace(fragment.before, () => fragment.after) : fragment.after;
      earlier.place = fragment.place ?? earlier.place;
    }
  }
  return net;
}

export function addedLines({ hunks }: Revision): ChangedLine[] {
  return hunks.flatMap((hunk) =>
    hunk.added.map((text, offset) => ({ text: bounded(text), index: hunk.afterIndex + offset, hunk })),
  );
}

export function removedLines({ hunks }: Revision): ChangedLine[] {
  return hunks.flatMap((hunk) => hunk.removed.map((text) => ({ text: bounded(text), index: hunk.afterIndex, hunk })));
}

export function bounded(line: string): string {
  return line.slice(0, LONGEST_LINE);
}

export function isComment(line: string): boolean {
  return /^\s*(?:#(?![[!])|\/\/|\/\*|\* |<!--|;)/.test(line);
}

/** The file did not exist before. */
export function isNew({ file, isFragment }: Revision): boolean {
  return !isFragment && file.before === undefined;
}

export function isDeleted({ file, isFragment }: Revision): boolean {
  return !isFragment && file.after === undefined && file.before !== undefined;
}
