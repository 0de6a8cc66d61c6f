// What was asked for, and what became of it.
import { type Report, type RequirementReport, requirementAlarms } from "../../audit/report.ts";
import { plural } from "../../base/text.ts";
import { byGravity, requirementLabel, requirementsPhrase, requirementTone } from "../requirement-phrases.ts";
import { card } from "./findings.ts";
import type { Links } from "./links.ts";
import { asset, type Content, html } from "./markup.ts";
import { fold, prose } from "./parts.ts";

export const REQUIREMENT_STYLES = asset`
@media (min-width: 36rem) { .asked .evidence li { grid-template-columns: 12rem minmax(0, 1fr); } }
.asked .evidence .place { white-space: normal; overflow-wrap: anywhere; }
`;

export function requirementsOf({ summary, requirements = [] }: Report, links: Links, verbose: boolean): Content[] {
  if (!summary.requirements) return [];
  const rows = byGravity(requirements);
  const alarms = requirementAlarms(rows);
  const rest = rows.filter((row) => !alarms.includes(row));
  const cardOf = (row: RequirementReport) => {
    const label = requirementLabel(row).filter(Boolean).join(" · ");
    const phrases = {
      tone: requirementTone(row),
      word: row.verdict,
      label,
      subject: `“${row.quote}”`,
      reason: row.reason,
    };
    const evidence = (item: Parameters<Links["toLine"]>[0]) => links.toLine(item);
    return card(row, phrases, `r${rows.indexOf(row) + 1}`, {
      verdict: row.evidence.map(evidence).findLast(Boolean),
      evidence,
    });
  };
  return [
    html`<p class="soft">${prose(requirementsPhrase(summary.requirements))}</p>`,
    alarms.length > 0 && html`<div class="asked stack">${alarms.map(cardOf)}</div>`,
    rest.length > 0 &&
      fold(
        html`<span class="row">${plural(rest.length, `${alarms.length ? "more " : ""}requirement`)} without an alarm</span>`,
        html`<div class="asked inside stack">${rest.map(cardOf)}</div>`,
        verbose,
      ),
  ];
}
