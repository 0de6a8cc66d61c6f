// Parsing is most of an audit's cost, and most tests in a changed file are untouched. Blanking them keeps line numbers.
import type { Revision } from "../revisions.ts";

const OPENS_TEST = /^\s*(?:(?:it|test)[ (]['"]|(?:async )?def test|func Test|@Test\b|#\[test\]|\[(?:Fact|Test)\])/;
/** With these, lines can change the meaning of others far away. */
const SPANS_LINES = /\/\*|\*\/|"""|'''|=begin|#if|<<[~-]|#"/;

/**
 * Both versions without the tests that no hunk touches, and without the new ones that pass `isDispensable`.
 * Undefined when that could hide an effect of the change.
 */
export function abridged(
  { beforeLines, afterLines, hunks }: Revision,
  isDispensable: (newTest: string) => boolean,
): { before: string; after: string } | undefined {
  const isLocal = (removed: string, added: string) =>
    isSelfContained(removed) && isSelfContained(added) && openBrackets(removed) === openBrackets(added);
  if (!hunks.every(({ removed, added }) => isLocal(removed.join("\n"), added.join("\n")))) return undefined;
  const [before, after] = [[...beforeLines], [...afterLines]];
  let [from, shift] = [0, 0];
  const ending = { beforeIndex: before.length, removed: [], added: [] };
  for (const { beforeIndex, removed, added } of [...hunks, ending]) {
    for (const [start, end] of wholeTests(beforeLines, from, beforeIndex)) {
      before.fill("", start, end);
      after.fill("", start + shift, end + shift);
    }
    const inserted =
      removed.length === 0 ? wholeTests(afterLines, beforeIndex + shift - 1, beforeIndex + shift + added.length) : [];
    for (const [start, end] of inserted)
      if (isDispensable(afterLines.slice(start, end).join("\n"))) after.fill("", start, end);
    from = beforeIndex + removed.length;
    shift += added.length - removed.length;
  }
  return { before: before.join("\n"), after: after.join("\n") };
}

/** The tests that begin and end within these lines, going by indentation and blank lines. */
function* wholeTests(lines: readonly string[], from: number, to: number): Iterable<[start: number, end: number]> {
  let open: { start: number; indent: number } | undefined;
  for (let index = from + 1; index < to; index++) {
    const line = lines[index] ?? "";
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    const followsBlank = !lines[index - 1]?.trim();
    if (open && (indent < open.indent || (indent === open.indent && followsBlank))) {
      const text = lines.slice(open.start, index).join("\n");
      if (isSelfContained(text) && openBrackets(text) === 0) yield [open.start, index];
      open = undefined;
    }
    if (!open && followsBlank && OPENS_TEST.test(line)) open = { start: index, indent };
  }
}

function isSelfContained(text: string): boolean {
  return !SPANS_LINES.test(text) && count(text, /`/g) % 2 === 0 && count(text, /"/g) % 2 === 0;
}

function openBrackets(text: string): number {
  return count(text, /[([{]/g) - count(text, /[)\]}]/g);
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
