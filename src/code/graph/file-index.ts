// The facts of a tree's files, got only when they are needed: from the cache, or else by parsing.
import { hash } from "node:crypto";
import { groupBy, memoised } from "../../base/collections.ts";
import { parentOf } from "../../base/paths.ts";
import { type SourceTree, textIn } from "../../git/source-tree.ts";
import { hasGrammar, languageOf, type ParsedLanguage } from "../languages.ts";
import type { FactCache } from "./cache.ts";
import { extractFacts } from "./extract/extract.ts";
import { type FileFacts, keywordsOf } from "./facts.ts";
import { type Declared, type Family, familyOf, SourceFile } from "./link/source-file.ts";
import { spellingOf } from "./spelling.ts";
import { loadParser, type Parse } from "./syntax/reader.ts";

/** Each part is decoded on first use. */
export interface Entry {
  keywords(): string;
  facts(): FileFacts;
}

/** Past these counts of searches, reading every file beats asking git again, and an inverted index beats scanning. */
const SEARCHES_WITH_GIT = 4;
const SEARCHES_BY_SCANNING = 40;

export class FileIndex {
  readonly languages = new Map<string, ParsedLanguage>();
  /** Parsed rather than taken from the cache. */
  parsed = 0;
  readonly #entries = new Map<string, Entry | undefined>();
  readonly #files = new Map<string, SourceFile | undefined>();
  readonly #parsers = new Map<ParsedLanguage, Parse>();
  readonly #greps: { words: readonly string[]; paths: string[] }[] = [];
  #paths: Set<string> | undefined;
  #folders: Map<string, string[]> | undefined;
  #inverted: Map<string, string[]> | undefined;
  #searches = 0;

  constructor(
    readonly tree: SourceTree,
    private readonly cache: FactCache | undefined,
  ) {
    for (const path of tree.paths()) {
      const language = languageOf(path);
      if (language && hasGrammar(language)) this.languages.set(path, language);
    }
  }

  /** Must precede any other call. With `words`, only the files that hold one are indexed for now. */
  async prepare(words: readonly string[] | undefined): Promise<void> {
    const all = [...this.languages.keys()];
    const pending = words ? all : this.#takeCached(all);
    for (const language of new Set(pending.flatMap((path) => this.languages.get(path) ?? []))) {
      this.#parsers.set(language, await loadParser(language));
    }
    this.load(words ? this.#holding(words) : pending);
  }

  has(path: string): boolean {
    this.#paths ??= new Set(this.tree.paths());
    return this.#paths.has(path);
  }

  textOf(path: string): string | undefined {
    return textIn(this.tree, path);
  }

  sourcesIn(folder: string): readonly string[] {
    this.#folders ??= groupBy(this.languages.keys(), parentOf);
    return this.#folders.get(folder) ?? [];
  }

  file(path: string): SourceFile | undefined {
    const language = this.languages.get(path);
    if (language && !this.#files.has(path)) {
      this.load([path]);
      const facts = this.#entries.get(path)?.facts();
      this.#files.set(path, facts && new SourceFile(path, language, facts));
    }
    return this.#files.get(path);
  }

  /** In one batch, which spares a commit's tree a run of git for each file. */
  load(paths: readonly string[]): void {
    const missing = this.#takeCached(paths.filter((path) => this.languages.has(path) && !this.#entries.has(path)));
    for (const path of missing) {
      const [text, language] = [this.textOf(path), this.languages.get(path)];
      const syntax = text !== undefined && language ? this.#parsers.get(language)?.(text) : undefined;
      this.#entries.set(path, undefined);
      if (!syntax || !language) continue;
      const facts = extractFacts(syntax, language);
      let keywords: string | undefined;
      const entry = { facts: () => facts, keywords: () => (keywords ??= keywordsOf(facts)) };
      this.#entries.set(path, entry);
      this.cache?.put(this.#keyOf(path, this.#hashOf(path)), entry);
      this.parsed++;
    }
  }

  /** Every definition with this name, in the order of the paths. */
  definitions(name: string, family?: Family, among?: readonly string[]): Declared[] {
    return this.#withKeyword(`+${name}`, family, among).flatMap((file) => file.named(name));
  }

  /** The files that use this name, or that name a module with this word. */
  users(name: string, family: Family): SourceFile[] {
    return this.#withKeyword(name, family);
  }

  /** Searches for several names at once, ahead of questions about each. */
  expect(names: readonly string[]): void {
    if (!this.#isComplete) this.#holding(names);
  }

  get #isComplete(): boolean {
    return this.#entries.size === this.languages.size;
  }

  /** Returns the paths that the cache lacks, with their text read. */
  #takeCached(paths: readonly string[]): string[] {
    const lacks = (path: string, id: string | undefined) => {
      const entry = id && this.cache?.get(this.#keyOf(path, id));
      if (entry) this.#entries.set(path, entry);
      return !entry;
    };
    const unknown = paths.filter((path) => lacks(path, this.tree.blobIdOf?.(path)));
    this.tree.read(unknown);
    return this.cache ? unknown.filter((path) => lacks(path, this.#hashOf(path))) : unknown;
  }

  #keyOf(path: string, id: string | undefined): string {
    return `${this.languages.get(path)}:${id}`;
  }

  /** Facts are filed under the text that was read, which may be newer than git's listing. The hash is git's own. */
  readonly #hashOf = memoised((path: string) => {
    const text = this.textOf(path);
    return text === undefined ? undefined : hash("sha1", `blob ${Buffer.byteLength(text)}\0${text}`);
  });

  #holding(words: readonly string[]): string[] {
    const earlier = this.#greps.find((grep) => words.every((word) => grep.words.includes(word)));
    if (earlier) return earlier.paths;
    if (this.#greps.length >= SEARCHES_WITH_GIT) return [...this.languages.keys()];
    const paths = this.tree.filesWith(words).filter((path) => this.languages.has(path));
    this.#greps.push({ words, paths });
    return paths;
  }

  #withKeyword(keyword: string, family: Family | undefined, among?: readonly string[]): SourceFile[] {
    const isOfFamily = (path: string) => {
      const language = this.languages.get(path);
      return language !== undefined && (!family || familyOf(language) === family);
    };
    const spaced = ` ${keyword} `;
    const candidates = this.#isComplete
      ? (among ?? this.#listed(keyword))
      : this.#loadLikely(keyword, isOfFamily, among);
    const isExact = this.#inverted && !among;
    return candidates
      .filter((path) => (isExact || this.#entries.get(path)?.keywords().includes(spaced)) && isOfFamily(path))
      .flatMap((path) => this.file(path) ?? []);
  }

  #listed(keyword: string): readonly string[] {
    if (this.#searches++ < SEARCHES_BY_SCANNING) return [...this.languages.keys()];
    if (!this.#inverted) {
      this.#inverted = new Map();
      for (const path of this.languages.keys()) {
        for (const word of this.#entries.get(path)?.keywords().split(" ") ?? []) {
          const paths = this.#inverted.get(word);
          if (paths) paths.push(path);
          else this.#inverted.set(word, [path]);
        }
      }
    }
    return this.#inverted.get(keyword) ?? [];
  }

  #loadLikely(keyword: string, isOfFamily: (path: string) => boolean, among?: readonly string[]): string[] {
    const { needles, mayHold } = spellingOf(keyword);
    const paths = (among ?? this.#holding(needles)).filter(isOfFamily);
    const unread = paths.filter((path) => !this.#entries.has(path));
    this.load(
      [...this.tree.read(unread)].filter(([, file]) => "text" in file && mayHold(file.text)).map(([path]) => path),
    );
    return paths;
  }
}
