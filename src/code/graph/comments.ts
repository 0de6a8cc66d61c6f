// A file's text as code: without comments, or as a hash that layout does not change.
import { hash } from "node:crypto";
import type { Language } from "../languages.ts";
import { nesting, spelling, type Token, tokenise } from "../tokens.ts";

/** With comments and Python's docstrings turned into spaces, so that lines and columns stay. */
export function withoutComments(text: string, language: Language): string {
  let kept = "";
  for (const token of split(text, language).remarks) {
    kept += text.slice(kept.length, token.start) + token.text.replace(/[^\n]/g, " ");
  }
  return kept + text.slice(kept.length);
}

export function hashOfCode(text: string, language: Language): string {
  const { code } = split(text, language);
  const marked = language === "python" ? withIndents(code, text) : code;
  return hash("sha256", spelling(marked)).slice(0, 16);
}

function split(text: string, language: Language): { code: Token[]; remarks: Token[] } {
  const [code, remarks]: [Token[], Token[]] = [[], []];
  const lineEnd = /[ \t\r]*(?:#|\n|$)/y;
  let depth = 0;
  for (const token of tokenise(text, language)) {
    depth += nesting(token);
    lineEnd.lastIndex = token.start + token.text.length;
    const isDocstring =
      language === "python" &&
      token.kind === "string" &&
      depth === 0 &&
      indentOf(token, code.at(-1), text) !== undefined &&
      lineEnd.test(text);
    (token.kind === "comment" || isDocstring ? remarks : code).push(token);
  }
  return { code, remarks };
}

/** Undefined unless the token starts a line. */
function indentOf(token: Token, previous: Token | undefined, text: string): number | undefined {
  if (previous?.text === "\\") return undefined;
  const gap = text.slice(previous ? previous.start + previous.text.length : 0, token.start);
  return gap.includes("\n") || !previous ? gap.length - gap.lastIndexOf("\n") - 1 : undefined;
}

/** Python's indentation has meaning, though its width has none. */
function withIndents(tokens: readonly Token[], text: string): Token[] {
  const levels: number[] = [];
  let depth = 0;
  return tokens.flatMap((token, index) => {
    const indent = depth === 0 ? indentOf(token, tokens[index - 1], text) : undefined;
    depth += nesting(token);
    if (indent === undefined) return [token];
    while ((levels.at(-1) ?? -1) >= indent) levels.pop();
    return [{ ...token, kind: "mark", text: `<${levels.push(indent)}>` }, token];
  });
}
