// "I created `docs/cart.md`".
import { wordSet } from "../base/text.ts";
import type { FileClaim } from "./claim.ts";
import { isAsserted } from "./mood.ts";
import { phraseAt, type Token, wordAt } from "./tokens.ts";

const VERBS = new Map<string, FileClaim["action"]>([
  ["created", "created"],
  ["wrote", "created"],
  ["added", "created"],
  ["updated", "changed"],
  ["modified", "changed"],
  ["edited", "changed"],
  ["rewrote", "changed"],
  ["deleted", "deleted"],
  ["removed", "deleted"],
]);
const BETWEEN = wordSet("a an the new file test script module doc config at called named :");
const DOER = /^(?:i|we|i've|we've|have|also|and|then|just|successfully)$/;
const FILE =
  /^[\w.@~/-]{0,200}[\w-]\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|exs?|c|h|cpp|swift|sh|mdx?|txt|rst|jsonc?|ya?ml|toml|html|css|scss|sql|vue|svelte)$/;

function pathIn(token: Token | undefined): string | undefined {
  const path = token?.text.replace(/:[\d-]+$/, "") ?? "";
  const isName = token?.type === "code" || (token?.type === "word" && /[/_]|\.md$/.test(path));
  return isName && FILE.test(path) && !/^(?:res|response|req|process|console|this|self)\./.test(path)
    ? path
    : undefined;
}

export function fileClaimsIn(tokens: readonly Token[]): Omit<FileClaim, "quote">[] {
  return tokens.flatMap(({ word }, index) => {
    const action = VERBS.get(word);
    if (
      !action ||
      (tokens[index - 1]?.type === "word" && !DOER.test(wordAt(tokens, index - 1))) ||
      tokens[index - 1]?.type === "code"
    )
      return [];
    let at = index + 1;
    while (BETWEEN.has(wordAt(tokens, at)) && at < index + 6) at++;
    const paths: string[] = [];
    for (let path = pathIn(tokens[at]); path; path = pathIn(tokens[at])) {
      paths.push(path);
      if (!/^(?:,|and)$/.test(wordAt(tokens, ++at))) break;
      while (/^(?:,|and)$/.test(wordAt(tokens, at))) at++;
    }
    // "Added `a.js` to the list" and "removed `a.js` from it" change the list, not the file.
    const aboutAMention =
      (word === "added" || word === "removed") &&
      /^(?:to|from|as|in|import|reference|entry|support)/.test(phraseAt(tokens, at, 1));
    if (aboutAMention || !isAsserted(tokens, index)) return [];
    return paths.map((path) => ({
      kind: "file" as const,
      path,
      action,
      loose: word === "added" || word === "removed" || undefined,
    }));
  });
}
