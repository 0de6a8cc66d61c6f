import { codeTokens, type Tokens } from "../../code/tokens.ts";
import type { Hunk } from "../hunks.ts";
import type { Revision } from "../revisions.ts";
import { testLanguageOf } from "./load.ts";
import type { Unit } from "./units.ts";

/** A hunk of test code, for changes to values. Those may stand in tables and variables, far from any assertion. */
export interface TokenEdit {
  revision: Revision;
  hunk: Hunk;
  before: Tokens;
  after: Tokens;
  /** The innermost test around it, in the old version. */
  test: Unit | undefined;
}

export function* tokenEdits(revisions: readonly Revision[], units: ReadonlyMap<Revision, Unit[]>): Iterable<TokenEdit> {
  for (const revision of revisions) {
    const language = testLanguageOf(revision);
    const tests = units.get(revision)?.filter(({ kind }) => kind === "test");
    if (!language || !tests) continue;
    tests.sort((one, other) => other.span.start - one.span.start);
    const lines = tests[0]?.file.text.split("\n") ?? [];
    const open: Unit[] = [];
    let [line, offset] = [0, 0];
    for (const hunk of revision.hunks) {
      for (; line < hunk.beforeIndex; line++) offset += (lines[line]?.length ?? 0) + 1;
      const lineEnd = offset + (hunk.removed[0]?.length ?? 0);
      for (let next = tests.at(-1); next && next.span.start <= lineEnd; next = tests.at(-1))
        open.push(...tests.splice(-1));
      while ((open.at(-1)?.span.end ?? Number.POSITIVE_INFINITY) < offset) open.pop();
      if (hunk.removed.length === 0) continue;
      const tokens = (side: readonly string[]) =>
        codeTokens(side.join("\n"), language).filter(({ text }) => text !== ",");
      const test = open.at(-1);
      const isProduction = revision.role === "source" && !revision.isFragment && !test;
      if (!isProduction) yield { revision, hunk, before: tokens(hunk.removed), after: tokens(hunk.added), test };
    }
  }
}
