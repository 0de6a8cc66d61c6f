// How a name or a value may be spelled in code.
import { wordsOf } from "../text/names.ts";

/** Finds a thing in a line of code. `needles` are plain texts, one of which every such line holds. */
export interface Spelling {
  needles: string[];
  occursIn(text: string): boolean;
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function spelling(needles: string[], source: string): Spelling {
  const pattern = new RegExp(source);
  return { needles, occursIn: (text) => pattern.test(text) };
}

/** As a whole word, number or phrase: 5 is not in 50, 0.5 or utf5. */
function whole(text: string): string {
  if (/^[\d_.]+$/.test(text))
    return `(?<![\\w.])${[...text.replaceAll("_", "")].map(escaped).join("_?")}(?:\\.0+)?(?![\\d_]|\\.\\d)`;
  const inner = escaped(text).replace(/\s+/g, "\\s*").replace(/["']/g, "[\"'`]");
  return `${/^\w/.test(text) ? "(?<![\\w$])" : ""}${inner}${/\w$/.test(text) ? "(?![\\w$])" : ""}`;
}

const isKeyword = (text: string) => /^(?:true|false|null|none)$/i.test(text);

/** Python writes `True`. */
function exactSource(text: string): string {
  const [first = "", rest] = [text[0], text.slice(1).toLowerCase()];
  return isKeyword(text) ? `\\b[${first.toLowerCase()}${first.toUpperCase()}]${rest}\\b` : whole(text);
}

export function exactly(text: string): Spelling {
  const longest = text.split(/[\s"']+/).reduce((most, part) => (part.length > most.length ? part : most), "");
  const needle = isKeyword(text) ? text.slice(1).toLowerCase() : /^[\d_]{4,}$/.test(text) ? text.charAt(0) : longest;
  return spelling([needle], exactSource(text));
}

const FLAG = /^(?:--|-(?=[a-z-]{3}))([a-z][\w-]*)$/;

/** Parsers of arguments take `--dry-run` with or without its dashes. Any other value is spelled exactly. */
export function asFlag(value: string): Spelling {
  const name = FLAG.exec(value)?.[1];
  return name ? spelling([name], `(?:--|["'\`]-?)${escaped(name)}(?![\\w-])`) : exactly(value);
}

/** Some parsers also derive the flag from a field named `dry_run` or `dryRun`. */
export function asValue(value: string): Spelling {
  const [name, spelled] = [FLAG.exec(value)?.[1], asFlag(value)];
  if (!name) return spelled;
  const words = name.split("-");
  const fields = [words.join("_"), name.replace(/-(\w)/g, (_, first) => first.toUpperCase())];
  const derived = spelling(fields, words.length > 1 ? `\\b(?:${fields.join("|")})\\b` : `^\\s*(?:pub )?${name}\\??:`);
  return { needles: [name, ...fields], occursIn: (text) => spelled.occursIn(text) || derived.occursIn(text) };
}

const DEFINERS =
  "function\\*?|func(?: \\([^)]*\\))?|def|fn|fun|class|type|interface|struct|enum|trait|module|const|let|var|val";

/** A line that looks as if it defines the name. It is what stands in for the graph where there is none. */
export function asDefinition(name: string): Spelling {
  const word = escaped(name);
  return spelling(
    [name],
    [
      `\\b(?:${DEFINERS}) +(?:mut |self\\.)?${word}(?![\\w$])`,
      `^\\s*(?:(?!return|await|new|else|if|throw|yield|go |defer)[\\w<>[\\],.?*&]+ +){0,5}${word} *\\([^()]*\\)[\\w\\s:<>[\\],.|]*\\{\\s*$`,
      `^\\s*${word} *(?::[^=]*)?=[^=]`,
      `^\\s*${word} +[*[\\]\\w.]+(?: +[\`=].*)?$`,
    ].join("|"),
  );
}

export const IMPORT = /^\s*(?:import|from \S+ import|export (?:\{|\*)|use |using )|\brequire\(/;

/** Any mention but a definition or an import. */
export function asUse(name: string): Spelling {
  const [word, definition] = [exactly(name), asDefinition(name)];
  return { ...word, occursIn: (line) => word.occursIn(line) && !definition.occursIn(line) && !IMPORT.test(line) };
}

/** `name` is given `value`, or any plain literal, and nothing more: not 5 * 10 for 5, nor the next key's 5. */
export function asSetting(name: string, value?: string): Spelling {
  const literal =
    value === undefined
      ? String.raw`-?[\d._]+|"[^"]*"|'[^']*'|[Tt]rue|[Ff]alse`
      : `["'\`]?${exactSource(value)}[uULlf\\d]{0,3}["'\`]?`;
  return spelling(
    [name],
    `${whole(name)}["']?(?:[^=,:(){}]*:[^=,(){}]*=|[^=,:(){}]*[:=]=?)\\s*(?:${literal})\\s*(?:$|[,;})\\]#]|as )`,
  );
}

/** Whether two names differ only by case, separators, a slip of the finger or one word. */
export function isAlike(one: string, other: string): boolean {
  const [mine, theirs] = [wordsOf(one), wordsOf(other)];
  const [a, b] = [mine.join(""), theirs.join("")];
  if (a === b) return true;
  if (a.length > 6 && Math.abs(a.length - b.length) < 3 && editDistance(a, b) <= (a.length > 11 ? 2 : 1)) return true;
  const shared = mine.filter((word) => theirs.includes(word)).length;
  return shared >= 2 && shared >= mine.length - 1 && shared >= theirs.length - 1;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    row = next;
  }
  return row.at(-1) ?? 0;
}
