import { firstIndexWhere } from "../../base/collections.ts";
import { UNSEEN_FUNCTION } from "../../code/fragments.ts";
import { failureOf } from "../failures.ts";

import type { Change } from "../rule.ts";
import type { Unit } from "./units.ts";

const lineBreaks = new WeakMap<Unit["file"], number[]>();

/** Where a suspicion about `unit` points, and the failure that came before it. `offset` is in the new version. */
export function atUnit({ context }: Change, unit: Unit, offset: number | undefined, formerly = unit) {
  const { revision } = unit;
  const test = nameOf(formerly);
  const line = offset === undefined || revision.isFragment ? undefined : lineAt(unit.file, offset);
  // A helper, a suite or a fragment stands for the tests of its file.
  const failure = failureOf(context, revision, formerly.kind === "test" ? test : undefined);
  const aliases = formerly.parent?.name ? [formerly.parent.name] : [];
  return { path: revision.path, place: revision.place, line, test, failure, aliases };
}

/** The subject of a sentence about `unit`. */
export function titleOf(unit: Unit): string {
  const name = nameOf(unit);
  if (name) return `"${name}"`;
  return unit.revision.isFragment ? "a test" : "this file";
}

function nameOf({ name }: Unit): string | undefined {
  return name && name !== UNSEEN_FUNCTION ? name : undefined;
}

function lineAt(file: Unit["file"], offset: number): number {
  const breaks = lineBreaks.get(file) ?? [...file.text.matchAll(/\n/g)].map(({ index }) => index);
  lineBreaks.set(file, breaks);
  return firstIndexWhere(breaks, (index) => index >= offset) + 1;
}
