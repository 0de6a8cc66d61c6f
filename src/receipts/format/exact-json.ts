// JSON as Python reads it: integers keep every digit, and NaN and Infinity are allowed.
// `JSON.parse` would round the first, refuse the second, and hide a repeated key.
import { MAX_DEPTH } from "./events.ts";

export interface ExactJson {
  value: unknown;
  /** The first key that an object repeats. Its last value survives. */
  shadowedKey?: string;
  /** Whether NaN or an infinity occurs. */
  nonFinite?: boolean;
}

const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const WORD = /true|false|null|NaN|-?Infinity/y;
const WORDS: Readonly<Record<string, unknown>> = { true: true, false: false, null: null };
/** Python's own limit. Converting a longer integer takes quadratic time. */
const MAX_DIGITS = 4300;

/** Throws a SyntaxError whose message completes "The line …". */
export function parseExactly(text: string): ExactJson {
  const result: ExactJson = { value: undefined };
  let at = 0;

  function fail(): never {
    throw new SyntaxError(at < text.length ? `is not JSON (column ${at + 1})` : "ends in the middle of a value");
  }

  function peek(): string {
    while (at < text.length && " \t\r\n".includes(text.charAt(at))) at++;
    return text.charAt(at);
  }

  function take(char: string): boolean {
    if (peek() !== char) return false;
    at++;
    return true;
  }

  function token(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) at = pattern.lastIndex;
    return found;
  }

  function string(): string {
    if (peek() !== '"') fail();
    const start = at++;
    while (text[at] !== '"') {
      if (at >= text.length) fail();
      at += text[at] === "\\" ? 2 : 1;
    }
    try {
      return JSON.parse(text.slice(start, ++at));
    } catch {
      at = start;
      return fail();
    }
  }

  function scalar(): unknown {
    const [written, fraction, exponent] = token(NUMBER) ?? token(WORD) ?? fail();
    if (written in WORDS) return WORDS[written];
    const number = Number(written);
    if (!fraction && !exponent && /\d$/.test(written) && !Number.isSafeInteger(number)) {
      if (written.length > MAX_DIGITS) throw new SyntaxError(`has an integer of over ${MAX_DIGITS} digits`);
      return BigInt(written);
    }
    if (!Number.isFinite(number)) result.nonFinite = true;
    return number;
  }

  function items(close: string, item: () => void): void {
    at++;
    if (take(close)) return;
    do item();
    while (take(","));
    if (!take(close)) fail();
  }

  function value(depth: number): unknown {
    const first = peek();
    if (first === '"') return string();
    if (first !== "[" && first !== "{") return scalar();
    if (depth >= MAX_DEPTH) throw new SyntaxError(`is nested over ${MAX_DEPTH} levels deep`);
    if (first === "[") {
      const list: unknown[] = [];
      items("]", () => list.push(value(depth + 1)));
      return list;
    }
    const object: Record<string, unknown> = Object.create(null);
    items("}", () => {
      const key = string();
      if (!take(":")) fail();
      if (key in object) result.shadowedKey ??= key;
      object[key] = value(depth + 1);
    });
    return object;
  }

  result.value = value(0);
  if (peek()) fail();
  return result;
}
