// Transcript rows are too many and too loosely shaped for schemas. These accessors check one field
// at a time, and a field of the wrong type reads as absent.

export type JsonObject = Readonly<Record<string, unknown>>;

const EMPTY: JsonObject = Object.freeze({});

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : EMPTY;
}

export function asList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The text of a message body that is either a string or a list of `{text}` blocks. */
export function textOf(content: unknown): string {
  return asString(content) ?? textBlocks(content).join("\n");
}

export function textBlocks(content: unknown): string[] {
  return asList(content).flatMap((block) => asString(asObject(block).text) ?? []);
}
