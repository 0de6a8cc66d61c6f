// Reads an ordinary line with `JSON.parse`, and declines any on which that could differ from the exact parser:
// - Numbers. Below 2^53 the canonical text depends only on the double, and larger ones are declined.
// - Repeated keys. A shadowed member takes at least its key out of the value, so a value with as many strings as the
//   line has lost none.
// - Surrogates, which alone make code-point order differ from `<`. Declined in keys, and wherever they are escaped.
import { isObject, type JsonObject, tryParse } from "../../base/json.ts";
import { canonicalNumber } from "./canonical.ts";
import { MAX_DEPTH } from "./events.ts";

const ESCAPED_SURROGATE = /\\u[dD][89a-fA-F]/;
const SURROGATE = /[\ud800-\udfff]/;
const MAX_SHAPES = 2000;
const MAX_KEYS = 64;
const MAX_KEY_LENGTH = 100;

/** Objects with the same keys in the same order share one sorted, quoted list of them. */
interface Shape {
  next: Map<string, Shape>;
  members?: { key: string; prefix: string }[];
}

let shapes: Shape = { next: new Map() };
let shapeCount = 0;

// The state of one call. NaN equals no count, so it stands for "declined".
let strings = 0;
let escapes = false;

function decline(): string {
  strings = Number.NaN;
  return "";
}

function membersOf(object: JsonObject): Shape["members"] {
  const keys = Object.keys(object);
  if (keys.length > MAX_KEYS) return undefined;
  let shape = shapes;
  for (const key of keys) {
    let next = shape.next.get(key);
    if (!next) {
      if (key.length > MAX_KEY_LENGTH || SURROGATE.test(key)) return undefined;
      if (++shapeCount > MAX_SHAPES) [shapes, shapeCount] = [{ next: new Map() }, 0];
      next = { next: new Map() };
      shape.next.set(key, next);
    }
    shape = next;
  }
  shape.members ??= keys.sort().map((key, index) => ({ key, prefix: `${index ? "," : ""}${JSON.stringify(key)}:` }));
  return shape.members;
}

function write(value: unknown, depth: number): string {
  if (typeof value === "string") {
    strings++;
    return escapes ? JSON.stringify(value) : `"${value}"`;
  }
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? canonicalNumber(value) : decline();
  if (typeof value === "boolean" || value === null) return String(value);
  if (depth >= MAX_DEPTH) return decline();
  if (Array.isArray(value)) return `[${value.map((item) => write(item, depth + 1)).join(",")}]`;
  if (!isObject(value)) return decline();
  const members = membersOf(value);
  if (!members) return decline();
  strings += members.length;
  let text = "{";
  for (const { key, prefix } of members) text += prefix + write(value[key], depth + 1);
  return `${text}}`;
}

/** The strings of valid JSON, keys included. */
function countStrings(text: string): number {
  const bare = escapes ? text.replace(/\\./g, "") : text;
  let quotes = 0;
  for (let at = bare.indexOf('"'); at >= 0; at = bare.indexOf('"', at + 1)) quotes++;
  return quotes / 2;
}

/** `text` must be well-formed, as whatever was decoded from UTF-8 is. */
export function readQuickly(text: string): { event: JsonObject; canonical: string } | undefined {
  const event = tryParse(text);
  if (!isObject(event) || typeof event.hash !== "string") return undefined;
  escapes = text.includes("\\");
  if (escapes && ESCAPED_SURROGATE.test(text)) return undefined;
  // The nine keys and the hash. A missing field is declined by `write`, and a further one by the count.
  strings = 10;
  const canonical =
    `{"agent":${write(event.agent, 1)},"data":${write(event.data, 1)},"kind":${write(event.kind, 1)}` +
    `,"prev_hash":${write(event.prev_hash, 1)},"schema_version":${write(event.schema_version, 1)}` +
    `,"seq":${write(event.seq, 1)},"ts":${write(event.ts, 1)},"v":${write(event.v, 1)}}`;
  return strings === countStrings(text) ? { event, canonical } : undefined;
}
