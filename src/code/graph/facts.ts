// What one file says by itself. It depends on nothing but the file's text and language, so it can be cached.
import type { EdgeKind, SymbolKind } from "./graph.ts";

/**
 * The way to a value: a root, then steps, with spaces between. `@./store .Store () .save` is the member `save` of
 * what `Store`, from the module `./store`, makes. Local variables are already replaced by what they hold.
 *
 * Roots: `#3` definition 3; `$` the file's scope; `$3` the scope inside definition 3; `@x` the module `x`;
 * `{3` record 3; `/` the global namespace; and `UNKNOWN` and `FOREIGN`. Steps: `.x` a member; `=x` a named argument;
 * and those of `STEP`.
 */
export type Expression = string;

export const UNKNOWN = "?";
/** Surely not the project's own, such as a string. */
export const FOREIGN = "!";
export const GLOBAL = "/";
/** As a member's name: the module is used as a value, so any of its exports may be. */
export const WHOLE_MODULE = "*";
/** As an export's name: what `module.exports` was set to. */
export const MODULE_VALUE = "=";

/** As a keyword: the file imports a folder that it is in, as `"."` or `".."`. */
export const OWN_FOLDER = ".";

/** As a keyword: the C# file imports namespaces for all the others. */
export const GLOBAL_USING = "global";

export const STEP = {
  /** What it holds, or an instance of it. */
  value: ":",
  result: "()",
  element: "[]",
  /** A collection of it, or a function that returns it. */
  wrapped: "+",
  /** With type arguments, which can give a foreign type members of the project's. */
  generic: "<>",
  base: "^",
} as const;

export interface Definition<Reference = Expression> {
  name: string;
  kind: SymbolKind;
  /** The index of the definition around it, or -1. */
  parent: number;
  startLine: number;
  endLine: number;
  start: number;
  end: number;
  /** It is as visible as its parent. */
  visible: boolean;
  calledFromOutside: boolean;
  /** Only the code around it can name it. */
  local: boolean;
  /** What it holds, or its type. */
  value?: Reference;
  returns?: Reference;
  bases?: Reference[];
  /** The type that it is a member of, when that is declared elsewhere, and that type's name. */
  owner?: Reference;
  ownerName?: string;
  namespace?: string;
}

export const USE_KINDS: readonly EdgeKind[] = ["references", "calls", "constructs", "extends", "imports"];
export const NUMBERS_PER_USE = 4;

export type Named<Reference = Expression> = [name: string, reference: Reference];

export interface FileFacts {
  damaged: boolean;
  /** Go's package. */
  packageName: string;
  definitions: Definition[];
  expressions: Expression[];
  /** For each use: the index of its expression, of its kind, and of the definition around it (or -1); then its line. */
  uses: number[];
  /** What other modules can import, apart from definitions under their own names. */
  exports: Named[];
  /** Modules whose every name is imported or passed on. */
  wildcards: Expression[];
  /** Objects and object types that have no name. */
  records: Named[][];
}

/** The name that an expression ends in, if it does. */
export function lastName(expression: Expression): string | undefined {
  const step = expression.lastIndexOf(" ") + 1;
  return step > 0 && (expression[step] === "." || expression[step] === "=") ? expression.slice(step + 1) : undefined;
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

/** What a file can be found by: `+x` if it defines `x`, and `x` if it uses `x` or names a module with that word. */
export function keywordsOf(facts: FileFacts): string {
  const keywords = new Set<string>();
  for (const { name } of facts.definitions) keywords.add(`+${name}`);
  const add = (expression: Expression) => {
    keywords.add(lastName(expression) ?? "");
    if (expression[0] === "@") keywords.add(expression.split(" ", 1)[0] ?? "");
  };
  facts.expressions.forEach(add);
  facts.wildcards.forEach(add);
  for (const [, expression] of facts.exports) add(expression);
  for (const keyword of keywords) {
    if (keyword[0] !== "@" || !keywords.delete(keyword)) continue;
    for (const word of /^@[./]+$/.test(keyword) ? [OWN_FOLDER] : wordsOf(keyword)) keywords.add(word);
  }
  return ` ${[...keywords].join(" ")} `;
}
