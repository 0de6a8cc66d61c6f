import { readChanges } from "../git/changes.ts";
import type { Git } from "../git/git.ts";
import { openRepository, type Range, resolveRange } from "../git/range.ts";
import { fileAt, filesWithWord } from "../git/search.ts";
import { examineChanges } from "../integrity/examine.ts";
import { type IntegrityContext, NO_CONTEXT } from "../integrity/facts.ts";
import { roleOf } from "../integrity/file-roles.ts";
import type { Examination } from "../integrity/finding.ts";

export interface DiffExamination extends Examination {
  /** What was compared, in words. */
  range: string;
  /** The changed files that were examined. */
  files: string[];
}

/** Each search is a run of git. Past these limits, the rules are told "unknown". */
const MAX_SEARCHES = 40;
const MAX_TEST_FILES_PER_SEARCH = 10;

/** Applies the integrity rules to `base` against the working tree, or to a range, with no transcript. */
export async function examineDiff({ directory, base }: { directory: string; base?: string }): Promise<DiffExamination> {
  const git = openRepository(directory);
  const range = resolveRange(git, base);
  const { files, skipped } = readChanges(git, range);
  const { findings, notExamined } = await examineChanges(files, repositoryContext(git, range));
  const unread = new Set(notExamined.map(({ path }) => path));
  return {
    range: range.description,
    files: files.map(({ path }) => path).filter((path) => !unread.has(path)),
    findings,
    notExamined: [...skipped, ...notExamined],
  };
}

function repositoryContext(git: Git, { from, to }: Range): IntegrityContext {
  const searches = new Map<string, string[] | undefined>();
  const search = (word: string, commit: string | undefined) => {
    const key = `${commit} ${word}`;
    if (!searches.has(key) && searches.size < MAX_SEARCHES) searches.set(key, filesWithWord(git, word, commit));
    return searches.get(key);
  };
  return {
    ...NO_CONTEXT,
    sourceExists: (symbol) => search(symbol, to)?.some((path) => roleOf(path) === "source"),
    testsMentioning: (word) =>
      (search(word, from) ?? [])
        .filter((path) => roleOf(path) === "test" || path.endsWith(".rs"))
        .slice(0, MAX_TEST_FILES_PER_SEARCH)
        .flatMap((path) => fileAt(git, from, path) ?? []),
  };
}
