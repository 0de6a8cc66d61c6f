// `tickmark requirements` in a terminal.
import { type RequirementsReport, requirementAlarms } from "../audit/report.ts";
import { byGravity, requirementNotes } from "./requirement-phrases.ts";
import type { Style } from "./style.ts";
import { Page } from "./terminal-page.ts";

/** Alarms are shown in full, and every other row in a line. */
export function renderRequirements(report: RequirementsReport, style: Style, verbose = false): string {
  const page = new Page(style);
  const rows = byGravity(report.requirements);
  const inFull = verbose ? rows : requirementAlarms(rows);
  const { alarms, headline, verdicts, partial, changedSince } = report.summary;
  const brief = rows.filter((row) => !inFull.includes(row));
  return page.joined([
    page.title(report),
    page.headline(
      alarms ? "bad" : verdicts.landed ? "good" : "quiet",
      `${headline}${changedSince ? " The code has changed since the session." : ""}${partial ? " The report is partial." : ""}`,
    ),
    ...inFull.map((row) => page.finding(row)),
    brief.map((row) => page.brief(row)),
    page.footer(report, requirementNotes(report).join(" "), verbose || !brief.length),
  ]);
}
