/** A file's text, or why it cannot be had. */
export type FileText = { text: string } | { unreadable: string };

/** A project's files at one moment: a commit, or a folder as it is now. Paths are relative, with forward slashes. */
export interface SourceTree {
  /** For people: "the working tree", "commit 1a2b3c4". */
  readonly description: string;
  /** Regular files. In a working tree, those that git tracks or does not ignore. */
  paths(): readonly string[];
  /** A path that is no file of the tree is left out. */
  read(paths: readonly string[]): Map<string, FileText>;
  /** The text files that hold at least one of `needles`, as a plain substring. */
  filesWith(needles: readonly string[]): string[];
  /** Git's id of a file's content, where that is known without reading the file. */
  blobIdOf?(path: string): string | undefined;
}

/** Undefined when there is no such file, or it cannot be read. */
export function textIn(tree: SourceTree, path: string): string | undefined {
  const file = tree.read([path]).get(path);
  return file && "text" in file ? file.text : undefined;
}
