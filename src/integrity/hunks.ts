import { firstIndexWhere } from "../base/collections.ts";

/** Neighbouring lines that changed. */
export interface Hunk {
  removed: readonly string[];
  added: readonly string[];
  /** The index of the hunk's first line in each version. */
  beforeIndex: number;
  afterIndex: number;
}

type Anchor = readonly [before: number, after: number];

const MAX_PASSES = 4;

/** A patience diff with a fixed number of passes: never quadratic, at the price of a coarse hunk in repetitive text. */
export function diffLines(before: readonly string[], after: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  const compare = ([oldStart, newStart]: Anchor, [oldEnd, newEnd]: Anchor, pass: number): void => {
    for (; oldStart < oldEnd && newStart < newEnd && before[oldStart] === after[newStart]; newStart++) oldStart++;
    for (; oldStart < oldEnd && newStart < newEnd && before[oldEnd - 1] === after[newEnd - 1]; newEnd--) oldEnd--;
    if (oldStart === oldEnd && newStart === newEnd) return;
    const [removed, added] = [before.slice(oldStart, oldEnd), after.slice(newStart, newEnd)];
    const anchors = pass < MAX_PASSES ? longestRisingRun(uniqueMatches(removed, added)) : [];
    if (anchors.length === 0) {
      hunks.push({ removed, added, beforeIndex: oldStart, afterIndex: newStart });
      return;
    }
    let from: Anchor = [oldStart, newStart];
    for (const [oldOffset, newOffset] of anchors) {
      compare(from, [oldStart + oldOffset, newStart + newOffset], pass + 1);
      from = [oldStart + oldOffset + 1, newStart + newOffset + 1];
    }
    compare(from, [oldEnd, newEnd], pass + 1);
  };
  compare([0, 0], [before.length, after.length], 0);
  return hunks;
}

/** The lines that occur once on each side, in the order of `before`. */
function uniqueMatches(before: readonly string[], after: readonly string[]): Anchor[] {
  const [old, fresh] = [soleIndexes(before), soleIndexes(after)];
  const matches: Anchor[] = [];
  for (const [line, index] of old) {
    const other = fresh.get(line) ?? -1;
    if (index >= 0 && other >= 0) matches.push([index, other]);
  }
  return matches;
}

function soleIndexes(lines: readonly string[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, line] of lines.entries()) indexes.set(line, indexes.has(line) ? -1 : index);
  return indexes;
}

function longestRisingRun(matches: readonly Anchor[]): Anchor[] {
  interface Link {
    anchor: Anchor;
    previous: Link | undefined;
  }
  const tails: Link[] = [];
  for (const anchor of matches) {
    const length = firstIndexWhere(tails, (tail) => tail.anchor[1] > anchor[1]);
    tails[length] = { anchor, previous: tails[length - 1] };
  }
  const run: Anchor[] = [];
  for (let link = tails.at(-1); link; link = link.previous) run.push(link.anchor);
  return run.reverse();
}
