// The rules judge a file's net change, which has no one moment. This finds the edit behind a finding, and
// whether the failure that the finding names was still standing then.
import { squeezed } from "../base/text.ts";
import type { FileVersions } from "../evidence/file-history.ts";
import type { Ledger } from "../evidence/ledger.ts";
import type { IntegrityFinding } from "../integrity/finding.ts";
import { covers } from "../verdicts/scope.ts";

export function placedInTime(
  finding: IntegrityFinding,
  versions: FileVersions | undefined,
  { runs }: Ledger,
): IntegrityFinding {
  const [change, ...context] = finding.evidence;
  if (!change || !versions) return finding;
  const needle = squeezed(change.excerpt.split(" → ")[0]?.replace(/…$/, "") ?? "");
  const count = (text: string) => squeezed(text).split(needle).length;
  const edits = versions.fragments.filter(({ place }) => !place.file);
  const line =
    (needle ? edits.findLast(({ before, after }) => count(before) !== count(after))?.place.line : undefined) ??
    change.line;
  const failed = runs.findLast(
    ({ outcome, at }) => outcome === "failed" && context.some((item) => item.line === at.line),
  );
  const mended =
    failed &&
    line !== undefined &&
    runs.some(
      (run) =>
        run.order > failed.order &&
        run.at.line < line &&
        !run.at.file &&
        run.kind === failed.kind &&
        run.outcome === "passed" &&
        covers(run, failed),
    );
  const evidence = [{ ...change, line }, ...context.filter((item) => !mended || item.line !== failed.at.line)];
  return { ...finding, evidence, afterFailure: finding.afterFailure && !mended };
}
