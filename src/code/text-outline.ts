import { wordSet } from "../base/text.ts";
import { type Block, type Construct, MAX_DEPTH, type Statement } from "./constructs.ts";
import type { Language } from "./languages.ts";
import { codeTokens, nesting, type Token } from "./tokens.ts";

const CONTINUES_LINE = wordSet(", = . -> => && || + == != ?");
const JOINS_PREVIOUS = wordSet(". ?. -> { && || |");
const FUNCTION = /\b(?:function|fun|func|fn|defp?|void)\s+(\w+|`[^`\n]+`)/;
const TYPE = /\b(?:class|struct|object|defmodule)\s+(\w+)/;
const ATTRIBUTE = /^(?:@|#\[|\[[A-Z])/;
const LONGEST_HEAD = 2000;

/** An outline from brackets and line breaks alone. It is right for conventionally laid-out code, and never fails. */
export function outlineText(text: string, language: Language): Block {
  return new TextOutliner(text, language).block(0);
}

class TextOutliner {
  readonly #tokens: Token[];
  readonly #usesEnd: boolean;
  #index = 0;

  constructor(
    readonly text: string,
    language: Language,
  ) {
    this.#tokens = codeTokens(text, language);
    this.#usesEnd = language === "elixir" || language === "ruby";
  }

  block(depth: number): Block {
    const constructs: Construct[] = [];
    for (let token = this.#tokens[this.#index]; token; token = this.#tokens[this.#index]) {
      if (!this.#closes(token)) this.#append(constructs, this.#statement(token, depth));
      else if (depth > 0) break;
      else this.#index++;
    }
    return constructs;
  }

  #opens(token: Token): boolean {
    if (token.text === "{") return true;
    return this.#usesEnd && (token.text === "do" || token.text === "fn") && this.#tokens[this.#index]?.text !== ":";
  }

  #closes(token: Token): boolean {
    return token.text === "}" || (this.#usesEnd && token.text === "end");
  }

  #statement(first: Token, depth: number): Statement {
    const blocks: Block[] = [];
    let headEnd: number | undefined;
    let brackets = 0;
    let last = first;
    let lineStart = first.start;
    for (let token = this.#tokens[this.#index]; token && !this.#closes(token); token = this.#tokens[this.#index]) {
      if (brackets <= 0 && token !== first) {
        if (last.text === ";" || (this.#closes(last) && /^(?:catch|else|finally)$/.test(token.text))) break;
        if (this.text.slice(last.start + last.text.length, token.start).includes("\n")) {
          const inAttributes = blocks.length === 0 && ATTRIBUTE.test(this.text.slice(lineStart, lineStart + 2));
          if (!inAttributes && !CONTINUES_LINE.has(last.text) && !JOINS_PREVIOUS.has(token.text)) break;
          lineStart = token.start;
        }
      }
      this.#index++;
      last = token;
      if (this.#opens(token) && depth < MAX_DEPTH) {
        headEnd = token.start;
        blocks.push(this.block(depth + 1));
        last = this.#tokens[this.#index++] ?? this.#tokens.at(-1) ?? token;
      } else brackets += nesting(token);
    }
    const end = last.start + last.text.length;
    return { kind: "statement", start: first.start, end, headEnd: headEnd ?? end, blocks };
  }

  #append(constructs: Construct[], statement: Statement): void {
    const { start, end, headEnd, blocks } = statement;
    const head = this.text.slice(start, Math.min(headEnd, start + LONGEST_HEAD));
    const body = blocks.at(-1);
    const previous = constructs.at(-1);
    const code = head.replace(/"[^"\n]*"|'[^'\n]*'/g, "");
    const [functionName, typeName] = [FUNCTION.exec(code)?.[1], TYPE.exec(code)?.[1]];
    if (body && /^if\b/.test(head)) {
      const condition = { start: start + "if".length, end: headEnd };
      constructs.push({ kind: "branch", start, end, condition, negated: false, body, otherwise: [] });
    } else if (body && /^(?:try|do)\s*$/.test(head)) {
      constructs.push({ kind: "attempt", start, end, body, handlers: [], rest: [] });
    } else if (previous?.kind === "attempt" && previous.handlers.length < MAX_DEPTH && /^catch\b/.test(head)) {
      previous.handlers = [...previous.handlers, statement];
    } else if (functionName) constructs.push({ ...statement, kind: "function", name: functionName });
    else if (typeName && body) constructs.push({ ...statement, kind: "type", name: typeName });
    else constructs.push(statement);
  }
}
