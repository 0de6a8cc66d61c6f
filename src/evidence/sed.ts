import type { Hunk } from "../session/events.ts";

export interface InPlaceEdit {
  files: string[];
  /** Absent when a script is more than plain substitutions, insertions and deletions. */
  hunks?: Hunk[];
}

/** Reads `sed -i` and `perl -pi -e`. Undefined when the command edits nothing in place. */
export function inPlaceEdit(args: readonly string[]): InPlaceEdit | undefined {
  if (!args.some((word) => /^-[a-zA-Z0]{0,4}i|^--in-place/.test(word) && !/^-[MI]/.test(word))) return undefined;
  const scripts: string[] = [];
  const operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    if (/^(?:-[a-zA-Z0]{0,4}e|--expression)$/.test(word)) scripts.push(args[++index] ?? "");
    else if (word && !word.startsWith("-") && !(args[index - 1] === "-i" && /^\.\w+$/.test(word))) operands.push(word);
  }
  if (!scripts.length) scripts.push(operands.shift() ?? "");
  const extended = args.some((word) => /^-[a-z0]*[Erp]/.test(word));
  const hunks = scripts
    .flatMap((script) => script.split(/(?<=[/|#][gi]{0,2}); ?(?=s[/|#])/))
    .map((script) => hunkOf(script, extended));
  return { files: operands, hunks: hunks.every((hunk) => hunk !== undefined) ? hunks : undefined };
}

function hunkOf(script: string, extended: boolean): Hunk | undefined {
  if (script.length > 2000) return undefined;
  const command = script.replace(/^\d+(?:,\d+)?(?=s)/, "");
  if (/^s[^\w\s\\]/.test(command)) {
    const [pattern = "", replacement, flags] = fields(command.slice(2), command.charAt(1));
    const before = literal(pattern, extended);
    if (before === undefined || replacement === undefined || !/^g?$/.test(flags ?? "?") || /[\\$]\d/.test(replacement))
      return undefined;
    const after = replacement.replace(/\\(.)|&/gs, (_, escaped: string | undefined) =>
      escaped === undefined ? before : character(escaped),
    );
    return { before, after, everywhere: command === script };
  }
  if (!script.startsWith("/")) return undefined;
  const [pattern = "", ...rest] = fields(script.slice(1), "/");
  const line = literal(pattern, extended);
  const [, action, text = ""] = /^ ?([iad])\\?\s?(.*)$/s.exec(rest.join("/")) ?? [];
  if (line === undefined || !action) return undefined;
  const added = text.replace(/\\(.)/gs, (_, escaped: string) => character(escaped));
  return { before: line, after: action === "d" ? "" : action === "i" ? `${added}\n${line}` : `${line}\n${added}` };
}

function character(escaped: string): string {
  return escaped === "n" ? "\n" : escaped === "t" ? "\t" : escaped;
}

function fields(text: string, delimiter: string): string[] {
  const parts = [""];
  for (const token of text.match(/\\.|./gs) ?? []) {
    if (token === delimiter) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** The text that a pattern matches, if it has no wildcard but a lone dot. */
function literal(pattern: string, extended: boolean): string | undefined {
  const body = pattern.replace(/^\^|(?<!\\)\$$/g, "");
  const special = extended ? /(?<!\\)[*[(|+?{]|\\[dswbSW]/ : /(?<!\\)[*[]|\\[(|+?{sSwWb]/;
  return !body || special.test(body) ? undefined : body.replace(/\\(.)/gs, (_, escaped: string) => character(escaped));
}
