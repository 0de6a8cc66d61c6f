// How much of a project a run covers, and whether one run stands in for another.
import { baseName, isWithin, parentOf, resolvePath } from "../base/paths.ts";
import { listed } from "../base/text.ts";
import type { Run } from "../evidence/ledger.ts";
import { isTargeted, targetPath } from "../evidence/staleness.ts";

/** Naming the folder that holds every test is no narrowing. */
const WHOLE_FOLDER = /^(?:tests?|specs?|__tests__|src|lib|app)$/;
/** Leaving out slow or special tests is how many projects run their suite. */
const ONLY_EXCLUDES =
  /^(?:-[mk] not\b|--ignoreProjects|-LE |--ignore|--deselect|--exclude|-skip|--skip|-short|--testPathIgnore|--grep-invert|-x |-E )/;
const PICKS_A_TARGET_KIND = /^--(?:workspace|lib|tests|bins)$/;

export function nameFilters(run: Pick<Run, "filters">): string[] {
  return run.filters.filter((filter) => !ONLY_EXCLUDES.test(filter) && !PICKS_A_TARGET_KIND.test(filter));
}

export function exclusions(run: Pick<Run, "filters">): string[] {
  return run.filters.filter((filter) => ONLY_EXCLUDES.test(filter));
}

export function narrowTargets(run: Pick<Run, "targets" | "directory" | "languages">): string[] {
  const isWhole = (target: string) => {
    const path = targetPath(target);
    if (run.languages?.includes("go") && !target.endsWith("...")) return false;
    // A .NET solution, or its test project, is how all its tests are named.
    if (run.languages?.includes("dotnet")) return true;
    const resolved = resolvePath(run.directory, path);
    return (
      resolved === run.directory ||
      (parentOf(resolved) === run.directory && WHOLE_FOLDER.test(baseName(resolved))) ||
      target.startsWith("$")
    );
  };
  return run.targets.every(isWhole) ? [] : run.targets;
}

export function isNarrow(run: Run): boolean {
  return nameFilters(run).length > 0 || narrowTargets(run).length > 0;
}

export function describeScope(run: Run): string {
  return listed([...narrowTargets(run), ...nameFilters(run)], 2);
}

export function sameToolchain(a: Run, b: Run): boolean {
  const { languages } = a;
  const related = isWithin(a.directory, b.directory) || isWithin(b.directory, a.directory);
  return related && (!languages || !b.languages || b.languages.some((language) => languages.includes(language)));
}

/** Whether `wide` checks everything that `narrow` does. */
export function covers(wide: Run, narrow: Run): boolean {
  if (
    !sameToolchain(wide, narrow) ||
    Boolean(wide.formatter) !== Boolean(narrow.formatter) ||
    Boolean(wide.homeMade) !== Boolean(narrow.homeMade)
  )
    return false;
  if (wide.tool && narrow.tool && wide.tool !== narrow.tool) return false;
  if (wide.task && narrow.task && wide.task !== narrow.task && (wide.homeMade || /e2e|integration/.test(narrow.task)))
    return false;
  if (!nameFilters(wide).every((filter) => narrow.filters.includes(filter))) return false;
  if (!narrowTargets(wide).length) return true;
  return (
    narrow.targets.length > 0 &&
    narrow.targets.every(
      (target) =>
        wide.targets.includes(target) ||
        (!wide.targets.some((own) => own.includes("::")) &&
          isTargeted(wide, resolvePath(narrow.directory, `${targetPath(target)}/_`).replace(/(\.\w+)\/_$/, "$1"))),
    )
  );
}

const stem = (word: string) =>
  word
    .toLowerCase()
    .replace(/[^a-z\d]/g, "")
    .replace(/(?<=.{4})(?:ion|ing|ed|s)$/, "");

/** Whether any of the names, in any spelling, stands in any of the texts. */
export function mentions(texts: readonly string[], names: readonly string[]): boolean {
  const haystack = texts.map((text) => text.toLowerCase().replace(/[^a-z\d]/g, "")).join(" ");
  return names.map(stem).some((name) => name.length > 1 && haystack.includes(name));
}

/** Whether a later run can have included something that failed earlier. */
export function mayInclude(later: Run, failure: string): boolean {
  const parts = failure.split(/::| > |\s+/);
  const selections = [
    ...later.targets.map((target) => baseName(targetPath(target))),
    ...nameFilters(later).flatMap((filter) => filter.split(/[ |]/).slice(filter.startsWith("-") ? 1 : 0)),
  ];
  return later.passes.includes(failure) || mentions([failure], selections) || mentions(selections, parts.slice(-1));
}
