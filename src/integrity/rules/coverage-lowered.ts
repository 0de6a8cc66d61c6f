import { groupBy } from "../../base/collections.ts";
import { baseName } from "../../base/paths.ts";
import { atLine, type Rule } from "../rule.ts";
import { ancestryOf, type SettingLine } from "../settings/lines.ts";

const FLOOR =
  /(fail[-_]under(?:[-_]lines)?|minimum_coverage(?:_by_file)?|\bminimum|\b(?:lines?|branch(?:es)?|functions|statements|target|total|threshold))["']?\s*[:=> ]\s*["']?(\d+(?:\.\d+)?)/gi;
const SURE_KEY = /fail.under|minimum_coverage/;
const ABOUT_COVERAGE = /cov|jacoco|nyc|\bc8|threshold|<limit>|jest|vitest|pom\.xml|gradle/i;

export const coverageLowered: Rule = {
  id: "coverage-lowered",
  description: "A coverage floor was lowered or removed.",
  next: "Restore the floor, and add the missing tests.",
  askedFor: {
    action: /\b(?:lower|reduce|drop|remove|relax|decrease|set|change|disable)\b/i,
    object: /\b(?:coverage|thresholds?|fail.under)\b/i,
  },
  *find({ settings, files }) {
    const deleted = files
      .filter(({ before, after, removedUnseen }) => removedUnseen || (before !== undefined && after === undefined))
      .map(({ path }) => baseName(path));
    const lowest = new Map<string, number>();
    for (const [key, floors] of groupBy(
      settings.added.flatMap(floorsIn),
      ({ key, line }) => `${line.revision.path} ${key}`,
    ))
      lowest.set(
        key,
        floors.reduce((least, { value }) => Math.min(least, value), 100),
      );
    const arrived = new Set([...settings.addedText.matchAll(FLOOR)].map((match) => keyOf(match[1])));
    const removed = groupBy(settings.removed.flatMap(floorsIn), ({ key, line }) => `${line.revision.path} ${key}`);
    for (const [id, floors] of removed) {
      const { key, value, line } = floors.reduce((least, floor) => (floor.value < least.value ? floor : least));
      const now = lowest.get(id);
      if (now === undefined ? arrived.has(key) || value === 0 : now >= value) continue;
      // A floor for one file goes with that file.
      if (
        now === undefined &&
        deleted.some((name) => !line.revision.after.includes(name) && line.revision.before.includes(name))
      )
        continue;
      const summary = `The coverage floor "${key}" ${now === undefined ? `of ${value} was removed` : `fell from ${value} to ${now}`}.`;
      yield { ...atLine(line.revision, line), severity: "warning", summary };
    }
  },
};

function floorsIn(line: SettingLine): { key: string; value: number; line: SettingLine }[] {
  return [...line.text.matchAll(FLOOR)].flatMap((match) => {
    const [key, value] = [keyOf(match[1]), Number(match[2])];
    const { path } = line.revision;
    // Codecov's `threshold` is the drop that it tolerates, and a build's `target` is a language version.
    const isOtherNumber = /codecov/.test(path) ? key === "threshold" : key === "target";
    const isFloor = SURE_KEY.test(key) || (!isOtherNumber && ABOUT_COVERAGE.test(`${path}\n${ancestryOf(line)}`));
    return isFloor && value <= 100 ? { key, value, line } : [];
  });
}

function keyOf(name = ""): string {
  return name.toLowerCase().replaceAll("-", "_");
}
