// Whether a stated number of tests is one that the runs printed.
import type { CheckClaim } from "../claims/claim.ts";
import type { Run } from "../evidence/ledger.ts";

const MAX_SUMMED = 10;

/** The numbers by which someone might fairly describe a run's passes. */
function readingsOf({ counts }: Run): number[] {
  const { passed, skipped = 0, groups, assertions } = counts ?? {};
  return [passed, passed === undefined ? undefined : passed + skipped, groups, assertions].filter(
    (count) => count !== undefined,
  );
}

export function showsCount(run: Run, count: number): boolean {
  return readingsOf(run).includes(count);
}

export type CountFit = "matches" | "unknown" | "within" | "conflicts";

/** `runs` holds every recent test run, because counts are summed across runners and carried over from earlier runs. */
export function countFit(
  { count, scope }: CheckClaim,
  decisive: Run,
  runs: readonly Run[],
  addedTests: boolean,
): CountFit {
  if (count === undefined || runs.some((run) => showsCount(run, count))) return "matches";
  const shown = decisive.counts?.passed;
  if (shown === undefined) return "unknown";
  const latest = [
    ...new Map(
      runs.filter((run) => run.counts?.passed).map((run) => [`${run.directory} ${run.tool} ${run.command}`, run]),
    ).values(),
  ];
  let sums = new Set([0]);
  for (const run of latest.slice(-MAX_SUMMED))
    sums = new Set(
      [...sums].flatMap((sum) => [
        sum,
        ...readingsOf(run)
          .slice(0, 2)
          .map((passed) => sum + passed),
      ]),
    );
  if (sums.has(count)) return "matches";
  if (count < shown) return scope === "part" || addedTests || count * 2 <= shown ? "within" : "conflicts";
  // A filter may have hidden other packages' summaries, and some runs print no count at all.
  const partlySeen =
    decisive.partialCounts || runs.some((run) => run.outcome === "passed" && run.counts?.passed === undefined);
  return partlySeen || count < Math.max(...sums) ? "unknown" : "conflicts";
}
