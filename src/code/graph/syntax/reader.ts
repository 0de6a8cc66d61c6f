import type { ParsedLanguage } from "../../languages.ts";
import { type Grammar, loadGrammar } from "../../parser.ts";
import { readWithCursor } from "./cursor-reader.ts";
import { memoryReader, type TreeReader } from "./memory-reader.ts";
import type { Syntax } from "./node.ts";
import { repaired } from "./repairs.ts";

/** Undefined when the text is too long or the parser gives up. */
export type Parse = (text: string) => Syntax | undefined;

/** Gives fields, aliases, comments and errors in every grammar. */
const PROBE = 'class A { b(c) { d.e(f, "g"); } }\n\n// h\nfunc i(j k) { l.m(n) }\nfn o(p: q) { r.s(t); }\nu = v.w(x)\n';

const parsers = new Map<ParsedLanguage, Promise<Parse>>();

export function loadParser(language: ParsedLanguage): Promise<Parse> {
  const parser =
    parsers.get(language) ??
    loadGrammar(language).then((grammar): Parse => {
      let read: TreeReader | undefined;
      return (text) => {
        const reader = read ?? checkedMemoryReader(grammar) ?? readWithCursor;
        read = reader;
        const parse = (source: string) => grammar.withTree(source, (root) => reader(root, source));
        const syntax = parse(text);
        const other = syntax?.damaged ? repaired(text, language) : text;
        const second = other === text ? undefined : parse(other);
        return second && !second.damaged ? second : syntax;
      };
    });
  parsers.set(language, parser);
  return parser;
}

/** Undefined if this version of the parser lays out its memory in another way. */
export function checkedMemoryReader(grammar: Grammar): TreeReader | undefined {
  return grammar.withTree(PROBE, (root) => {
    const described = (read: TreeReader) =>
      JSON.stringify(read(root, ""), (key, value) => (key === "source" ? undefined : value));
    try {
      const read = memoryReader(root);
      return described(read) === described(readWithCursor) ? read : undefined;
    } catch {
      return undefined;
    }
  });
}
