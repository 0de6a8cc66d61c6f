// What a code graph answers, whether it was built from source or read from a snapshot.

export type SymbolKind =
  "function" | "method" | "class" | "type" | "field" | "parameter" | "constant" | "variable" | "module";

export interface CodeSymbol {
  /** Unique in the graph, and the same for the same definition in another revision. */
  id: string;
  kind: SymbolKind;
  name: string;
  /** With its containers, joined by dots in every language: `Store.save`, `Store.save.force`. */
  qualifiedName: string;
  path: string;
  /** From 1, and inclusive. */
  startLine: number;
  endLine: number;
  /** Other modules can name it. */
  exported: boolean;
  /** A framework or the runtime may call it unseen: it is decorated, overrides or implements a method, or is `main`. */
  calledFromOutside: boolean;
}

/** `imports` only binds a name. Every other kind is a use. */
export type EdgeKind = "calls" | "constructs" | "references" | "extends" | "imports";

export interface Edge {
  kind: EdgeKind;
  /** The innermost named definition around the use. Absent at the top level of a file. */
  from?: CodeSymbol;
  to: CodeSymbol;
  /** Where the use stands. */
  path: string;
  line: number;
  /** `name-only`: no import or scope leads there, and the name is all that matches. */
  resolution: "resolved" | "name-only";
}

/** `damaged`: parsed around syntax errors. `unseen`: no grammar, too large, unreadable or not in the graph. */
export type Coverage = "parsed" | "damaged" | "unseen";

export interface CodeGraph {
  /** By its name, or by the end of its qualified name. Exact and case-sensitive. */
  symbolsNamed(name: string): CodeSymbol[];
  symbolsIn(path: string): CodeSymbol[];
  edgesTo(symbol: CodeSymbol): Edge[];
  /** Those of the definitions inside it too. */
  edgesFrom(symbol: CodeSymbol): Edge[];
  coverageOf(path: string): Coverage;
  /** Whether a definition of this kind in this file would be listed. If not, its absence says nothing. Default: yes. */
  sees?(kind: SymbolKind, path: string): boolean;
}

/** A graph that can also be listed. Listing one that was built with `mentioning` indexes the rest of the tree. */
export interface WholeGraph extends CodeGraph {
  /** The source files, seen or not. */
  files(): readonly string[];
  symbols(): CodeSymbol[];
  edges(): Edge[];
  /** Changes with the definition's code, but not with its comments or layout. Comparable within one kind of graph. */
  bodyHashOf(symbol: CodeSymbol): string | undefined;
}
