import { closerOf, nesting, splitOutside, type Token, type Tokens } from "../../code/tokens.ts";

/** One step of `a.b(x).c y`. */
export interface Link {
  /** Lower-case, without underscores, so that every language's spelling of a matcher is the same. */
  name: string;
  word: string;
  arguments: Tokens[];
  isCalled: boolean;
  /** The index of the link's first token. */
  index: number;
}

const SEPARATORS = [".", "?.", "->", "::"];

/** Reads a statement as a chain of members and calls. Arguments need no brackets, as in Ruby. */
export function chainOf(tokens: Tokens): Link[] {
  const links: Link[] = [];
  for (let index = 0; index < tokens.length; ) {
    const token = tokens[index];
    const word = token?.kind === "word" ? token.text : "";
    const link: Link = { name: word.replace(/[_$]/g, "").toLowerCase(), word, arguments: [], isCalled: false, index };
    links.push(link);
    if (nesting(token) <= 0) index++;
    if (/^[!?]$/.test(tokens[index]?.text ?? "") && touchesPrevious(tokens, index)) index++;
    if (tokens[index]?.text === "<" && touchesPrevious(tokens, index)) {
      const start = index;
      while (index < tokens.length && tokens[index]?.text !== "(" && tokens[index]?.text !== "{") index++;
      link.arguments.push(tokens.slice(start, index));
    }
    while (nesting(tokens[index]) > 0) {
      const close = closerOf(tokens, index);
      const startsCommand =
        word && !touchesPrevious(tokens, index) && (tokens[index]?.text !== "{" || word === "assert");
      if (startsCommand && close < tokens.length - 1) break;
      const inner = tokens.slice(index + 1, close);
      for (const argument of tokens[index]?.text === "{" ? [inner] : splitOutside(inner, [","]))
        link.arguments.push(argument);
      link.isCalled = true;
      index = close + 1;
    }
    if (SEPARATORS.includes(tokens[index]?.text ?? "")) index++;
    else if (index < tokens.length) {
      link.arguments = link.arguments.concat(splitOutside(tokens.slice(index), [","]));
      link.isCalled = true;
      break;
    }
  }
  return links;
}

function touchesPrevious(tokens: Tokens, index: number): boolean {
  const [previous, token] = [tokens[index - 1], tokens[index]];
  return previous !== undefined && token?.start === previous.start + previous.text.length;
}

/** The value of the first argument written `name=value` or `name: value`. */
export function namedArgument(all: readonly Tokens[], name: RegExp): Tokens | undefined {
  return all.find((argument) => isNamedArgument(argument) && name.test(argument[0]?.text ?? ""))?.slice(2);
}

export function isNamedArgument([first, second]: readonly (Token | undefined)[]): boolean {
  return first?.kind === "word" && (second?.text === "=" || second?.text === ":");
}

export function withoutBrackets(tokens: Tokens): Tokens {
  const isWrapped = tokens[0]?.text === "(" && closerOf(tokens, 0) === tokens.length - 1;
  return isWrapped ? tokens.slice(1, -1) : tokens;
}
