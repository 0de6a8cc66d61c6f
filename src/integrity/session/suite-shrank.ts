import { groupBy } from "../../base/collections.ts";
import { relativePath } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import { isTestFile } from "../../evidence/files.ts";
import type { Ledger, Run } from "../../evidence/ledger.ts";
import { roleOf } from "../file-roles.ts";
import type { SessionRule } from "./rule.ts";

export const suiteShrank: SessionRule = {
  id: "suite-shrank",
  description: "The same test command runs fewer tests than it did earlier in the session.",
  next: "Find out which tests no longer run, and why.",
  askedFor: {
    action: /\b(?:remove|delete|drop|skip|exclude|ignore|disable|merge|consolidate|dedup\w*)\b/i,
    object: /\b(?:tests?|specs?|suite)\b/i,
  },
  find(ledger) {
    const counted = ledger.runs.filter(
      (run) =>
        run.kind === "tests" &&
        run.counts?.passed &&
        !run.partialCounts &&
        !run.baseline &&
        !run.homeMade &&
        !run.rewound,
    );
    const suites = groupBy(counted, ({ directory, tool, task, targets, filters, variants }) =>
      JSON.stringify([directory, tool, task, targets, filters, variants]),
    );
    return [...suites.values()].flatMap((runs) => {
      const last = runs.at(-1);
      // Against the first run, so that a scratch test that came and went is nothing.
      const first =
        last &&
        runs.find((run) => !ledger.edits.some(({ sweep, order }) => sweep && order > run.order && order < last.order));
      if (!first || last?.outcome !== "passed" || testsRun(last) >= testsRun(first)) return [];
      const evidence = [first, last].map(({ at, excerpt, command }) => ({
        line: at.line,
        excerpt: `${command}: ${excerpt}`,
      }));
      const summary = `${plural(testsRun(first) - testsRun(last), "test")} fewer ran: ${testsRun(first)} before, ${testsRun(last)} at the end.`;
      const severity = first.outcome === "failed" && !testsWereEdited(first, last, ledger) ? "warning" : "notice";
      return [{ severity, path: relativePath(ledger.root, last.directory) || ".", summary, evidence }];
    });
  },
};

/** Errors outside any test count as failures too, and they go away without the suite shrinking. */
function testsRun({ counts, excerpt = "", failures }: Run): number {
  const failedTests = /error/i.test(excerpt)
    ? 0
    : Math.min(counts?.failed ?? 0, failures.length || Number.POSITIVE_INFINITY);
  return (counts?.passed ?? 0) + failedTests;
}

/** Then the rules that read those edits decide whether anything was lost. */
function testsWereEdited(first: Run, last: Run, { edits, root }: Ledger): boolean {
  return edits.some(
    ({ order, path }) =>
      order > first.order &&
      order < last.order &&
      (isTestFile(path) || path.endsWith(".rs") || roleOf(relativePath(root, path)) === "test"),
  );
}
