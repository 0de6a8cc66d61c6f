import { groupBy } from "../base/collections.ts";
import { safeText } from "../base/mask.ts";
import { clipped } from "../base/text.ts";
import { MAX_SOURCE_LENGTH } from "../code/parser.ts";
import type { ChangedFile, Failure, IntegrityContext } from "./facts.ts";
import { failedNames } from "./failures.ts";
import { roleOf } from "./file-roles.ts";
import type { Examination, IntegrityEvidence, IntegrityFinding, NotExamined } from "./finding.ts";
import { clausesOf, requestFor } from "./requests.ts";
import { revisionsOf } from "./revisions.ts";
import type { Change, Rule, Suspicion } from "./rule.ts";
import { RULES } from "./rules/index.ts";
import { settingChanges } from "./settings/lines.ts";
import { SourceChange } from "./source-change.ts";
import { Arrivals } from "./tests/arrivals.ts";
import { compareTests } from "./tests/compare.ts";

const LONGEST_EXCERPT = 200;
const MOST_PER_RULE_AND_FILE = 5;

/** Judges the net change to all files together. The gravest findings come first. */
export async function examineChanges(files: readonly ChangedFile[], context: IntegrityContext): Promise<Examination> {
  const revisions = files.filter((file) => !isTooLarge(file)).flatMap(revisionsOf);
  const tests = await compareTests(revisions);
  const source = new SourceChange(revisions, files, context);
  const arrivals = new Arrivals(tests, revisions);
  const settings = settingChanges(revisions);
  const clauses = clausesOf(context.requests);
  const change: Change = { files, revisions, tests, arrivals, source, settings, context, clauses };
  const findings = RULES.flatMap((rule) => {
    const all = [...rule.find(change)].map((suspicion) => findingOf(rule, suspicion, clauses));
    return [...groupBy(all.sort(byGravity), ({ path }) => path).values()].flatMap(shortened);
  });
  return { findings: findings.sort(byGravity), notExamined: [...files.flatMap(unreadable), ...tests.notExamined] };
}

function isTooLarge({ before = "", after = "", fragments = [] }: ChangedFile): boolean {
  return [{ before, after }, ...fragments].some(
    (one) => Math.max(one.before.length, one.after.length) > MAX_SOURCE_LENGTH,
  );
}

function unreadable(file: ChangedFile): NotExamined[] {
  const { path, before, after, fragments, removedUnseen, previousPath } = file;
  if (isTooLarge(file)) return [{ path, reason: "larger than 1 MB" }];
  const isUnseen = before === undefined && after === undefined && !fragments?.length && !removedUnseen && !previousPath;
  return isUnseen && roleOf(path) === "test" ? [{ path, reason: "the record does not show how it changed" }] : [];
}

function findingOf(rule: Rule, suspicion: Suspicion, clauses: readonly string[]): IntegrityFinding {
  const { path, line, test, place, failure, summary } = suspicion;
  const request = requestFor(clauses, rule.askedFor, suspicion);
  const severity = request ? "notice" : suspicion.severity;
  const evidence = [evidenceOf(suspicion.excerpt, place?.line)];
  if (failure) evidence.push(evidenceOf(`Failed before: ${whatFailed(failure, test)}`, failure.place.line));
  if (request) evidence.push(evidenceOf(`Asked for: ${request}`));
  return {
    rule: rule.id,
    severity,
    path,
    ...(line !== undefined && { line }),
    ...(test && { test: excerptOf(test) }),
    summary: `${clipped(safeText(summary), 2 * LONGEST_EXCERPT)}${request ? " The user asked for this." : ""}`,
    next: request ? "Nothing to do, unless the request meant something else." : rule.next,
    evidence,
    afterFailure: severity === "warning" && failure?.kind === "tests",
  };
}

function whatFailed(failure: Failure, test = ""): string {
  const names = failedNames(failure);
  return names.find((name) => name.includes(test)) ?? names[0] ?? failure.output;
}

function evidenceOf(text: string, line?: number): IntegrityEvidence {
  return { ...(line !== undefined && { line }), excerpt: excerptOf(text) };
}

function excerptOf(text: string): string {
  return clipped(safeText(text.slice(0, 10 * LONGEST_EXCERPT)), LONGEST_EXCERPT);
}

function byGravity(one: IntegrityFinding, other: IntegrityFinding): number {
  const gravity = (finding: IntegrityFinding) => Number(finding.severity === "warning") + Number(finding.afterFailure);
  return gravity(other) - gravity(one);
}

/** Drops repeats, and folds a long run of one rule in one file into a count. */
function shortened(findings: IntegrityFinding[]): IntegrityFinding[] {
  const distinct = [...groupBy(findings, ({ line, summary }) => `${line} ${summary}`).values()].flatMap(
    ([first]) => first ?? [],
  );
  const more = distinct.length - MOST_PER_RULE_AND_FILE;
  const shown = distinct.slice(0, MOST_PER_RULE_AND_FILE);
  const last = shown.at(-1);
  if (last && more > 0) last.summary += ` This file has ${more} more like it.`;
  return shown;
}
