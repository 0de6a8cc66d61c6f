import { HEDGES } from "./vocabulary.ts";

export interface Word {
  /** Without its quotes or a call's brackets. */
  text: string;
  /** In lower case, and empty for marked words, which are never grammar. */
  plain: string;
  mark?: "code" | "quote";
}

const WORD =
  /`([^`]+)`|["“]([^"”]+)["”]|(?<!\w)'([^']+)'(?!\w)|([\w.$]+)\([^()]*\)|((?:--?|[.~]*\/\.?|[.@$])?[\p{L}\d_](?:[\p{L}\d_./'’=@:-]*[\p{L}\d_/])?)|([,;:()–—&%-])/gu;

export function wordsOf(sentence: string): Word[] {
  return [...sentence.matchAll(WORD)].map(([whole, code, double, single, call]): Word => {
    const [name, quoted] = [code ?? call, double ?? single];
    const text = name?.replace(/^([\w.$]+)\(.*\)$/, "$1");
    const string = quoted ?? /^(["'])([^"']+)\1$/.exec(text ?? "")?.[2];
    if (string) return { text: string, plain: "", mark: "quote" };
    if (text) return { text, plain: "", mark: "code" };
    return { text: whole.replace(/^@(?=.*\.\w+$)/, ""), plain: whole.toLowerCase().replace("’", "'") };
  });
}

/** A question, a condition or an idea. "Can you…?" is a request. */
export function isTentative(sentence: string): boolean {
  const words = wordsOf(sentence).map(({ plain }) => plain);
  const text = words.join(" ");
  if (words.some((word) => HEDGES.has(word))) return true;
  if (/\b(?:we|you|i|it) (?:could|would(?! like))\b|\bno need\b|(?:n't|\bnot) (?:need|have) to\b/.test(text))
    return true;
  // "To upgrade, use…" is from a manual.
  if (/^to \w+ /.test(text)) return true;
  if (/^(?:should|shall|do|did|does|would|will) (?:we|i|it)\b|^(?:do|did) you\b/.test(text)) return true;
  return /\?[\s*)"]*$/.test(sentence) && !/\b(?:can|could|would|will) you\b|\bcan we\b/.test(text);
}
