// Agents often edit files through a few lines of Python or JavaScript. This finds the files that such a
// script plainly writes and, where it only replaces one literal text by another, what it changes.
import type { Hunk } from "../session/events.ts";

const MAX_SCRIPT = 200_000;
const MAX_STRINGS = 500;

const STRING = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|#.*/g;
/** A string literal, once it has been replaced by its number, or a variable. */
const OPERAND = String.raw`(r?@\d+|\w{1,40})`;
const WRITES = [
  new RegExp(String.raw`\bopen\( ?${OPERAND}, ?(?:mode ?= ?)?(@\d+)`, "g"),
  new RegExp(String.raw`\b(?:writeFileSync|writeFile|appendFileSync|Bun\.write|File\.write)\( ?${OPERAND},`, "g"),
  new RegExp(String.raw`(?:\bPath\(|(?<![\w.@]))${OPERAND}\)?\.write_(?:text|bytes)\(`, "g"),
];
const ASSIGNMENT = /(?<![\w.])(\w{1,40}) ?= ?(?:(?:pathlib\.)?Path\()?(r?@\d+)\)?(?=[;\n])/g;
const REPLACE = new RegExp(
  String.raw`\.replace(?:All)?\(\s{0,20}(?:${OPERAND},\s{0,20}${OPERAND}\s{0,20}(, ?1)?,?\s{0,20}\))?`,
  "g",
);
/** Ways of building a text other than by plain replacement. */
const OTHER_CHANGES = /\bre\.sub|\+=|\] ?\+|\.(?:join|insert|splice|append)\(/;

export interface ScriptedWrites {
  files: string[];
  /** It also writes a file whose name it works out. */
  unknown: boolean;
  /** Known only when it writes one file. */
  hunks?: Hunk[];
}

export function writesOf(source: string): ScriptedWrites {
  if (!/write|open\(/.test(source)) return { files: [], unknown: false };
  const strings: string[] = [];
  const code = source
    .slice(0, MAX_SCRIPT)
    .replace(STRING, (text) => (text.startsWith("#") ? "" : `@${strings.push(text) - 1}`));
  if (source.length > MAX_SCRIPT || strings.length > MAX_STRINGS) return { files: [], unknown: true };
  const assignments = [...code.matchAll(ASSIGNMENT)];
  const textOf = (operand: string | undefined, at: number) => {
    const literal = operand?.includes("@")
      ? operand
      : assignments.findLast(({ 1: name, index }) => name === operand && index < at)?.[2];
    const written = literal === undefined ? undefined : strings[Number(literal.slice(literal.indexOf("@") + 1))];
    return written === undefined ? undefined : unquoted(written, literal?.startsWith("r") === true);
  };
  const targets = WRITES.flatMap((pattern) => [...code.matchAll(pattern)].slice(0, MAX_STRINGS))
    .filter((write) => !write[2] || /^[wa]/.test(textOf(write[2], write.index) ?? ""))
    .map((write) => textOf(write[1], write.index));
  const files = [...new Set(targets.filter((target) => target !== undefined))];
  const hunks = [...code.matchAll(REPLACE)].slice(0, MAX_STRINGS).map(({ 1: old, 2: next, 3: once, index }) => {
    const [before, after] = [textOf(old, index), textOf(next, index)];
    return before && after !== undefined ? { before, after, everywhere: !once } : undefined;
  });
  const plain = files.length === 1 && hunks.length > 0 && !OTHER_CHANGES.test(code);
  return {
    files,
    unknown: targets.includes(undefined),
    hunks: plain && hunks.every((hunk) => hunk !== undefined) ? hunks : undefined,
  };
}

function unquoted(literal: string, raw: boolean): string {
  const quote = /^(?:"""|''')/.test(literal) ? 3 : 1;
  const body = literal.slice(quote, -quote);
  return raw
    ? body
    : body.replace(/\\([nt\\'"])/g, (_, char: string) => (char === "n" ? "\n" : char === "t" ? "\t" : char));
}
