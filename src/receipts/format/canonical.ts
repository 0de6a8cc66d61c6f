// The text that is hashed. It follows v0.1's Python reference, which is not RFC 8785.
import { isObject, type JsonObject } from "../../base/json.ts";
import type { Sha256 } from "./crypto.ts";
import { HASHED_FIELDS } from "./events.ts";

/** UTF-16 order, but with surrogates moved above the rest of the basic plane. */
function byCodePoint(one: string, other: string): number {
  const rank = (unit: number) => (unit >= 0xd800 && unit < 0xe000 ? unit + 0x2800 : unit);
  for (let index = 0; index < one.length && index < other.length; index++) {
    const difference = rank(one.charCodeAt(index)) - rank(other.charCodeAt(index));
    if (difference) return difference;
  }
  return one.length - other.length;
}

export function canonicalNumber(value: number): string {
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return String(value);
  if (Number.isInteger(value)) return BigInt(value).toString();
  return Math.abs(value) >= 0.0001 ? String(value) : value.toExponential().replace(/e-(\d)$/, "e-0$1");
}

/** Of a value that holds only what JSON can, with integers past 2^53 as bigints. */
export function canonical(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "number") return canonicalNumber(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  return isObject(value) ? members(value, Object.keys(value).sort(byCodePoint)) : String(value);
}

function members(object: JsonObject, keys: readonly string[]): string {
  const present = keys.filter((key) => object[key] !== undefined);
  return `{${present.map((key) => `${JSON.stringify(key)}:${canonical(object[key])}`).join(",")}}`;
}

export function canonicalEvent(event: JsonObject): string {
  return members(event, HASHED_FIELDS);
}

export function eventHash(event: JsonObject, sha256: Sha256): string {
  return `sha256:${sha256(canonicalEvent(event))}`;
}
