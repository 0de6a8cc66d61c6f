import type { JsonObject } from "../../base/json.ts";

/** An event whose place, link and hash hold. Nothing else about it is known yet. */
export interface Entry {
  event: JsonObject;
  seq: number;
  line: number;
  hash: string;
  kind: unknown;
  data: JsonObject;
  ts: number | undefined;
}

export const HOUR = 3_600_000;
/** How long v0.1 lets a chain run on after a reconciliation. */
export const MAX_GAP = 6 * HOUR;

/** The reference compares as Python does, where `true` is 1. */
export function pythonNumber(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "boolean" || typeof value === "bigint" ? Number(value) : undefined;
}

export function pythonTruthy(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length > 0;
  return Boolean(value) || Number.isNaN(value);
}
