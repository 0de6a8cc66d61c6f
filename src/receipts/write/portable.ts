import { TickmarkError } from "../../base/errors.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import { maskSecrets, safeText } from "../../base/mask.ts";
import { clipped, wordSet } from "../../base/text.ts";
import { MAX_DEPTH } from "../format/events.ts";

const SUMMARIES = wordSet("intent message reason summary command");
const MAX_SUMMARY = 200;
const MAX_TEXT = 1000;
/** Masking comes before cutting, and looks this far so that it sees the end of a secret that the cut would split. */
const MAX_MASKED = 16_000;

export function portableText(text: string, field = ""): string {
  const labelled = `${field}=value`;
  if (maskSecrets(labelled) !== labelled) return "[masked]";
  const whole = safeText(text.slice(0, MAX_MASKED));
  // A command's later lines are often a here-document, which is source.
  const safe = field === "command" ? whole.trim().replace(/\n.*/s, " …") : whole;
  const isSummary = SUMMARIES.has(field);
  const short = isSummary || safe.length > MAX_TEXT ? clipped(safe, isSummary ? MAX_SUMMARY : MAX_TEXT) : safe;
  return short.replace(/\p{Surrogate}/gu, "\ufffd");
}

function portableValue(value: unknown, field: string, depth: number): unknown {
  if (typeof value === "string") return portableText(value, field);
  if (typeof value === "boolean" || value === null || Number.isSafeInteger(value)) return value;
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (value instanceof Date) return value.toJSON();
  if (depth >= MAX_DEPTH) throw new TickmarkError(`An event's data is circular, or over ${MAX_DEPTH} levels deep.`);
  if (Array.isArray(value)) return Array.from(value, (item) => portableValue(item ?? null, field, depth + 1));
  if (isObject(value) && Object.prototype.toString.call(value) === "[object Object]") return portable(value, depth);
  throw new TickmarkError(`An event's "${field}" is not something that JSON can hold.`);
}

/** A masked, shortened copy that both of v0.1's verifiers hash alike: ASCII keys, and no number but safe integers. */
export function portable(data: JsonObject, depth = 1): JsonObject {
  const entries = Object.entries(data).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    entries.map(([field, value]) => {
      if (!/^[ -~]{0,200}$/.test(field) || maskSecrets(field) !== field) {
        throw new TickmarkError(
          `A key must be short printable ASCII and no secret, unlike "${clipped(safeText(field), 40)}".`,
        );
      }
      return [field, portableValue(value, field, depth + 1)];
    }),
  );
}
