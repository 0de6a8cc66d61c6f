import { additions } from "./additions.ts";
import { prohibitions } from "./prohibitions.ts";
import { moves, removals, renames, replacements } from "./removals.ts";
import type { Phrase, Reading, Rule } from "./rule.ts";
import { fileChanges, values } from "./values.ts";
import { calls, runs, tests } from "./wiring.ts";

/** The first of these that reads a phrase has it. */
const RULES: readonly Rule[] = [prohibitions, runs, tests, renames, moves, replacements, calls, removals, additions];

export function readPhrase(phrase: Phrase): Reading[] {
  let readings: Reading[] = [];
  for (const rule of RULES) if (!readings.length) readings = rule(phrase);
  if (readings.some(({ assertion }) => /^(?:file_untouched|command_run)$/.test(assertion.type))) return readings;
  readings.push(...values(phrase));
  // A firm row that names the file says more than that it changed.
  const named = readings.filter((each) => !each.tentative).map(({ assertion }) => JSON.stringify(assertion));
  const isNamed = ({ assertion }: Reading) =>
    assertion.type === "file_changed" &&
    named.some(
      (other) => other.includes(assertion.path) || (assertion.path.endsWith("/") && other.includes("file_exists")),
    );
  return [...readings, ...fileChanges(phrase).filter((reading) => !isNamed(reading))];
}
