import {
  type ClaimReport,
  claimAlarms,
  type IntegrityReport,
  type Report,
  type RequirementReport,
  type RequirementsReport,
  requirementAlarms,
  type Summary,
  warnings,
} from "../audit/report.ts";
import type { RequirementEvidence } from "../requirements/judge/ruling.ts";
import {
  byImportance,
  checkPhrases,
  claimTone,
  MARKS,
  tallyPhrase,
  unreadPhrases,
  whereIs,
  workPhrases,
} from "./phrases.ts";
import {
  assertionPhrase,
  byGravity,
  requirementLabel,
  requirementNotes,
  requirementsPhrase,
  requirementTone,
} from "./requirement-phrases.ts";

/** Text that stays text: no markup, links, images or mentions. */
export function escaped(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]|~#!$]/g, "\\$&")
    .replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`)
    .replace(/@|:(?=\/\/)|(?<=www)\./g, "$&&#8203;");
}

function code(text: string): string {
  const line = text.replace(/\s+/g, " ");
  const fence = "`".repeat((line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1);
  return `${fence} ${line} ${fence}`;
}

export function table(
  titles: readonly string[],
  rows: readonly (readonly (string | number)[])[],
  align = "---",
): string {
  const rule = `|---|${`${align}|`.repeat(titles.length - 1)}`;
  const [head, ...body] = [titles, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return [head, rule, ...body].join("\n");
}

/** The table of checks and the state of the work. A block with nothing to say is empty. */
export function statusMarkdown({ checks, work, requirements }: Summary): string[] {
  const rows = checks.map((check) => {
    const { tone, result, details } = checkPhrases(check);
    return [check.kind, `${MARKS[tone]} ${result}`, escaped(details), escaped(check.command ?? "")];
  });
  return [
    rows.length ? table(["Check", "Result", "Details", "Command"], rows) : "",
    work ? `**Work:** ${workPhrases(work).map(escaped).join("; ")}.` : "",
    requirements ? `**Asked:** ${escaped(requirementsPhrase(requirements))}` : "",
  ];
}

export function renderMarkdown(report: Report, verbose = false): string {
  const { summary, session, diff } = report;
  const unread = unreadPhrases(report);
  const source = session ? `${session.clientTitle} session ${session.id ?? session.file}.` : `${diff?.range}.`;
  const blocks = [
    `### tickmark: ${escaped(summary.headline)}`,
    ...statusMarkdown(summary),
    findingsMarkdown(report, verbose),
    escaped(
      [source, tallyPhrase(report), unread.length ? `Not read: ${unread.join("; ")}.` : ""].filter(Boolean).join(" "),
    ),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export function findingsMarkdown({ claims, integrity, requirements = [] }: Report, verbose: boolean): string {
  const shown = byImportance(verbose ? claims : claimAlarms(claims));
  return [
    ...shown.map(claimItem),
    ...(verbose ? integrity : warnings(integrity)).map(integrityItem),
    ...byGravity(verbose ? requirements : requirementAlarms(requirements)).map(requirementItem),
  ].join("\n");
}

export function renderRequirementsMarkdown(report: RequirementsReport, verbose = false): string {
  const rows = byGravity(report.requirements);
  const alarms = verbose ? rows : requirementAlarms(rows);
  const others = rows
    .filter((row) => !alarms.includes(row))
    .map((row) => [`${MARKS[requirementTone(row)]} ${row.verdict}`, row.turn, escaped(assertionPhrase(row))]);
  const unread = unreadPhrases(report);
  const blocks = [
    `### tickmark: ${escaped(report.summary.headline)}`,
    alarms.map(requirementItem).join("\n"),
    others.length ? table(["Verdict", "Turn", "Requirement"], others) : "",
    escaped([...requirementNotes(report), unread.length ? `Not read: ${unread.join("; ")}.` : ""].join(" ").trim()),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function requirementItem(row: RequirementReport): string {
  const label = requirementLabel(row).filter(Boolean).join(", ");
  return item(
    `- ${MARKS[requirementTone(row)]} **${row.verdict}** (${label}): “${escaped(row.quote)}”`,
    row.reason,
    row.evidence,
    row.next,
  );
}

function claimItem(claim: ClaimReport): string {
  const title = `- ${MARKS[claimTone(claim)]} **${claim.verdict}** (${claim.kind}, ${claim.code}, line ${claim.line}): “${escaped(claim.quote)}”`;
  return item(title, claim.reason, claim.evidence, claim.next);
}

function integrityItem({ severity, rule, path, line, summary, evidence, next }: IntegrityReport): string {
  return item(
    `- ${MARKS[severity === "warning" ? "caution" : "quiet"]} **${severity}** (${rule}): ${code(line ? `${path}:${line}` : path)}`,
    summary,
    evidence,
    next,
  );
}

function item(
  title: string,
  reason: string,
  evidence: readonly Partial<RequirementEvidence>[],
  next: string | undefined,
): string {
  const shown = evidence.map((each) =>
    [escaped(whereIs(each)), each.command && code(each.command), each.excerpt && code(each.excerpt)]
      .filter(Boolean)
      .join(" · "),
  );
  return [
    title,
    ...[escaped(reason), ...shown, next && `Next: ${escaped(next)}`].filter(Boolean).map((text) => `  - ${text}`),
  ].join("\n");
}
