import { memoised, once } from "../base/collections.ts";
import { baseName } from "../base/paths.ts";
import { codeTokens, spelling } from "../code/tokens.ts";
import type { Place } from "../session/events.ts";
import type { ChangedFile, IntegrityContext } from "./facts.ts";
import { precedes } from "./failures.ts";
import { roleOf, subjectOf } from "./file-roles.ts";
import { addedLines, isComment, isDeleted, type Revision, removedLines } from "./revisions.ts";
import { vocabularyOf } from "./words.ts";

const DEFINITION =
  /\b(?:def|class|function|fn|func(?: \([^)\n]{0,80}\))?|struct|enum|interface|type|module|fun|export (?:const|let))\s+(?:self\.)?(\w+)|\b(?:public|internal|protected)\b[^=(\n]{0,120}?(\w+)\s*[({]/g;
const RUST_TESTS = /#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{|#\[(?:\w+::)?test\b/;
const SHORTEST_TELLING_WORD = 4;
const LINES_OF_A_FEATURE = 3;

/** What happened to the code under test. It explains most honest changes to tests. */
export class SourceChange {
  readonly #revisions: readonly Revision[];
  readonly #unseen: readonly ChangedFile[];

  constructor(
    revisions: readonly Revision[],
    files: readonly ChangedFile[],
    readonly context: IntegrityContext,
  ) {
    this.#revisions = revisions.filter(({ role }) => role === "source" || role === "data");
    this.#unseen = files.filter(
      ({ path, before, after, fragments }) =>
        roleOf(path) === "source" && before === undefined && after === undefined && !fragments?.length,
    );
  }

  readonly #edits = once(() => this.#revisions.filter(changesCode));

  readonly #hasEdits = once(() => this.#revisions.some(changesCode));

  /** Whether any code changed, beyond comments and layout. */
  get isChanged(): boolean {
    return this.#unseen.length > 0 || this.#hasEdits();
  }

  /** Whether some code may have changed before `place`. */
  changedBefore(place: Place): boolean {
    const firstEdits = [
      ...this.#unseen.map((file) => file.firstPlace),
      ...this.#edits().map(
        ({ file, isFragment }) => file.firstPlace ?? (isFragment ? firstFragmentPlace(file) : undefined),
      ),
    ];
    return firstEdits.some((first) => !first || precedes(first, place));
  }

  /** Whether some file lost enough lines for a behaviour to have gone with them. */
  readonly hasShrunk = once(
    () =>
      this.#unseen.some((file) => file.removedUnseen) ||
      this.#edits().some(
        (revision) =>
          revision.role === "source" && size(revision, "before") - size(revision, "after") >= LINES_OF_A_FEATURE,
      ),
  );

  /** Whether a test that uses these names and literals tested something that the change took away. */
  tookAway(vocabulary: Iterable<string>): boolean {
    const { definitions, words } = this.#gone();
    for (const word of vocabulary) {
      if (definitions.has(word) || (words.has(word) && !this.#existsElsewhere(word))) return true;
    }
    return false;
  }

  /** Whether the module, class or function that a test file is named after was removed. */
  tookAwaySubjectOf(testPath: string): boolean {
    return this.#gone().subjects.has(subjectOf(testPath));
  }

  readonly #existsElsewhere = memoised((word: string) => this.context.sourceExists?.(word) === true);

  readonly #gone = once(() => {
    const code = this.#edits().filter((revision) => revision.role === "source");
    const remaining = code.map((revision) => productionCode(revision, "after")).join("\n");
    const [keptDefinitions, keptWords] = [new Set(definedIn(remaining)), new Set<string>()];
    const [definitions, words] = [new Set<string>(), new Set<string>()];
    for (const revision of code) for (const word of vocabulary(revision, "after")) keptWords.add(word);
    for (const revision of code) {
      for (const name of definedIn(productionCode(revision, "before")))
        if (!keptDefinitions.has(name)) definitions.add(name);
      for (const word of vocabulary(revision, "before"))
        if (word.length >= SHORTEST_TELLING_WORD && !keptWords.has(word)) words.add(word);
    }
    const deleted = [...code.filter(isDeleted), ...this.#unseen.filter((file) => file.removedUnseen)];
    const modules = deleted.map(({ path }) => baseName(path).split(".", 1)[0] ?? "");
    for (const module of modules) definitions.add(module);
    return { definitions, words, subjects: new Set([...definitions].map(subjectOf)) };
  });
}

function firstFragmentPlace({ fragments, place }: ChangedFile): Place | undefined {
  return fragments?.[0]?.place ?? (fragments?.length === 1 ? place : undefined);
}

/** Rust keeps tests in the file that they test, by convention at its end. */
export function holdsRustTests({ language, before, after, isFragment }: Revision): boolean {
  if (language !== "rust") return false;
  const text = `${before}\n${after}`;
  if (RUST_TESTS.test(text)) return true;
  return (
    isFragment && (/\bassert_(?:eq|ne)!|#\[(?:ignore|should_panic)|\bfn test_/.test(text) || /^\s*assert!/.test(before))
  );
}

export function productionCode(revision: Revision, side: "before" | "after"): string {
  const text = revision[side];
  if (!holdsRustTests(revision)) return text;
  const testsStart = text.search(RUST_TESTS);
  return testsStart >= 0 ? text.slice(0, testsStart) : revision.isFragment ? "" : text;
}

function changesCode(revision: Revision): boolean {
  const { language } = revision;
  if (!language) return [...addedLines(revision), ...removedLines(revision)].some(({ text }) => !isComment(text));
  const [before, after] = [productionCode(revision, "before"), productionCode(revision, "after")];
  return before !== after && spelling(codeTokens(before, language)) !== spelling(codeTokens(after, language));
}

function vocabulary(revision: Revision, side: "before" | "after"): Iterable<string> {
  return revision.language ? vocabularyOf(productionCode(revision, side), revision.language) : [];
}

function definedIn(code: string): string[] {
  const uncommented = code.split("\n").filter((line) => !isComment(line));
  return [...uncommented.join("\n").matchAll(DEFINITION)].map((match) => match[1] ?? match[2] ?? "");
}

function size(revision: Revision, side: "before" | "after"): number {
  return productionCode(revision, side)
    .split("\n")
    .filter((line) => line.trim() && !isComment(line)).length;
}
