import { makeSafe } from "../base/mask.ts";
import { plural } from "../base/text.ts";
import type { Settings } from "../settings/settings.ts";
import { examineDiff } from "./diff.ts";
import { integrityReports, notExaminedReports } from "./findings.ts";
import { type Report, warnings } from "./report.ts";

export interface DiffOptions {
  /** A revision to compare the working tree with, or a range. Omitted: `HEAD`. */
  base?: string;
  settings?: Settings;
  dismissed?: Iterable<string>;
}

/** Looks for weakened tests in the changes of the repository that holds `directory`. */
export async function auditDiff(
  directory: string,
  { base, settings = {}, dismissed }: DiffOptions = {},
): Promise<Report> {
  const examination = await examineDiff({ directory, base });
  const { range, files, notExamined } = examination;
  const integrity = integrityReports(examination, undefined, { settings, dismissed: new Set(dismissed) });
  const alarms = warnings(integrity).length;
  const clean = files.length + notExamined.length ? "No weakened checks found." : "No changes to examine.";
  const headline = [
    alarms ? `${plural(alarms, "change")} may weaken the checks.` : clean,
    notExamined.length ? `${plural(notExamined.length, "file")} could not be examined.` : "",
  ];
  return makeSafe({
    schema: 1,
    session: null,
    diff: { range, files },
    summary: {
      headline: headline.join(" ").trim(),
      alarms,
      verdicts: { supported: 0, inconclusive: 0, qualified: 0, unsupported: 0, contradicted: 0 },
      checks: [],
      unmet: [],
    },
    claims: [],
    integrity,
    unread: notExaminedReports(notExamined),
  });
}
