import { isObject, type JsonObject } from "../../base/json.ts";
import { canonicalEvent } from "./canonical.ts";
import { HASHED_FIELDS } from "./events.ts";
import { parseExactly } from "./exact-json.ts";
import { readQuickly } from "./quick-line.ts";

export interface EventLine {
  event: JsonObject;
  /** The text whose hash the event must carry. */
  canonical: string;
  /** The first top-level field that the hash leaves out. */
  unhashedField?: string;
  shadowedKey?: string;
  nonFinite?: boolean;
}

export interface BadLine {
  /** Completes "The line …". */
  problem: string;
}

const FIELDS = new Set<string>([...HASHED_FIELDS, "hash"]);
/** `JSON.stringify` escapes a surrogate only when it stands alone. */
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;

export function isBlank(text: string): boolean {
  return !text.startsWith("{") && /^[ \t\r]*$/.test(text);
}

export function readLine(text: string): EventLine | BadLine {
  return readQuickly(text) ?? readExactly(text);
}

export function readExactly(text: string): EventLine | BadLine {
  try {
    const { value: event, ...oddities } = parseExactly(text);
    if (!isObject(event)) return { problem: "is not a JSON object" };
    const canonical = canonicalEvent(event);
    if (LONE_SURROGATE.test(canonical)) return { problem: "has a lone surrogate, which UTF-8 cannot encode" };
    return { event, canonical, unhashedField: Object.keys(event).find((key) => !FIELDS.has(key)), ...oddities };
  } catch (error) {
    if (error instanceof SyntaxError) return { problem: error.message };
    throw error;
  }
}
