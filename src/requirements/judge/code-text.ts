// Questions about a tree, answered by its text.
import { extensionOf } from "../../base/paths.ts";
import { clipped, wordSet } from "../../base/text.ts";
import { withoutComments } from "../../code/graph/comments.ts";
import { languageOf } from "../../code/languages.ts";
import { familyOf, isCode } from "../../evidence/files.ts";
import { type SourceTree, textIn } from "../../git/source-tree.ts";
import { roleOf } from "../../integrity/file-roles.ts";
import { isMeant } from "../subjects.ts";
import type { RequirementEvidence } from "./ruling.ts";
import type { Spelling } from "./spelling.ts";

const HASH_COMMENTED = wordSet("sh bash zsh yml yaml toml ini cfg mk");

export interface Mention {
  path: string;
  line: number;
  text: string;
}

export const isTest = (path: string): boolean => roleOf(path) === "test";
/** Plans and notes name what code is to hold, and so prove nothing about it. */
export const isProse = (path: string): boolean => familyOf(path) === "docs" || extensionOf(path) === "jsonl";

export const seenAt = ({ path, line, text }: Mention): RequirementEvidence => ({
  line: 0,
  location: { path, line },
  excerpt: clipped(text, 160),
});

export class CodeText {
  readonly #lines = new Map<string, string[]>();
  #candidates: string[] | undefined;

  /** `needles` are those that will be looked for all over the tree, so that one search finds the files for all. */
  constructor(
    readonly tree: SourceTree,
    private readonly needles: ReadonlySet<string>,
  ) {}

  filesMeant(written: string): string[] {
    const paths = this.tree.paths().filter((path) => isMeant(path, written));
    return paths.includes(written) ? [written] : paths;
  }

  textOf(path: string): string | undefined {
    return textIn(this.tree, path);
  }

  /** Outside comments, in `paths` or else in every file that is not prose. */
  mentions(spelling: Spelling, paths?: readonly string[]): Mention[] {
    const files = this.tree.read(paths ?? this.#filesWith(spelling).filter((path) => !isProse(path)));
    return [...files].flatMap(([path, file]) => {
      if (!("text" in file) || !spelling.needles.some((needle) => file.text.includes(needle))) return [];
      return this.linesOf(path).flatMap((text, index) =>
        spelling.occursIn(text) ? [{ path, line: index + 1, text }] : [],
      );
    });
  }

  /** Source files that cannot be read and may hold it. Git can search those that it has. */
  unreadWith(spelling: Spelling): string[] {
    const isUnread = (path: string) => isCode(path) && this.textOf(path) === undefined;
    const unsearched = this.tree.paths().filter((path) => !this.tree.blobIdOf?.(path) && isUnread(path));
    const suspected = this.#filesWith(spelling).some(isUnread);
    return [...unsearched, ...(suspected ? this.tree.filesWith(spelling.needles).filter(isUnread) : [])];
  }

  evidenceAt({ path, line }: { path: string; line: number }): RequirementEvidence {
    return seenAt({ path, line, text: this.linesOf(path)[line - 1] ?? "" });
  }

  /** With comments blanked out. */
  linesOf(path: string): string[] {
    let lines = this.#lines.get(path);
    if (!lines) {
      const text = this.textOf(path) ?? "";
      const language = languageOf(path);
      const hashes = HASH_COMMENTED.has(extensionOf(path));
      const code = language ? withoutComments(text, language) : hashes ? text.replace(/^[ \t]*#.*/gm, "") : text;
      lines = code.split("\n").map((line) => line.slice(0, 2000));
      this.#lines.set(path, lines);
    }
    return lines;
  }

  #filesWith({ needles }: Spelling): string[] {
    if (!needles.every((needle) => this.needles.has(needle))) return this.tree.filesWith(needles);
    this.#candidates ??= this.tree.filesWith([...this.needles]);
    return this.#candidates;
  }
}
