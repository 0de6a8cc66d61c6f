// What an expression can stand for.
import type { Declared, SourceFile } from "./source-file.ts";

/** A module, package or object. `seen` ends a search through modules that pass on each other's names. */
export interface Namespace {
  is: "namespace";
  member(name: string, seen: Set<SourceFile>): Value | undefined;
  /** Its missing members are not the project's. */
  closed?: boolean;
  /** Nothing says that it exists. */
  assumed?: boolean;
}

export type Value =
  /** Several are overloads, namesakes or the parts of a union. */
  | { is: "declared"; all: readonly Declared[] }
  | { is: "wrapped"; inner: Value }
  | Namespace
  | { is: "foreign" }
  | { is: "unknown" };

export const FOREIGN_VALUE: Value = { is: "foreign" };
export const UNKNOWN_VALUE: Value = { is: "unknown" };

export function declaredValue(all: readonly Declared[]): Value | undefined {
  return all.length ? { is: "declared", all } : undefined;
}
