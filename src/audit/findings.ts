// Ids and muting, which all findings share, and the account of what could not be read.
import { hashText, plural } from "../base/text.ts";
import type { Examination, NotExamined } from "../integrity/finding.ts";
import type { WorkRecord } from "../requirements/record.ts";
import type { Unread } from "../session/events.ts";
import type { Settings } from "../settings/settings.ts";
import type { Finding, IntegrityReport, UnreadReport } from "./report.ts";

export interface Muting {
  settings: Settings;
  dismissed: ReadonlySet<string>;
}

/** `identity` must not depend on where the transcript is kept, or on anything said later. */
export function findingFor(
  identity: readonly unknown[],
  rules: readonly string[],
  { settings, dismissed }: Muting,
): Finding {
  const text = identity.join("\0");
  const id = [hashText(text), hashText(`${text.length} ${text}`)]
    .map((hash) => hash.toString(16).padStart(8, "0"))
    .join("")
    .slice(0, 10);
  if (rules.some((rule) => settings.rules?.[rule] === "off")) return { id, muted: "rule-off" };
  return dismissed.has(id) ? { id, muted: "dismissed" } : { id };
}

/** An edit to the settings cannot hide itself. */
const switchesOf = (rule: string) => (rule === "tickmark-disabled" ? [] : [rule]);

export function integrityReports(
  { findings }: Examination,
  session: string | undefined,
  muting: Muting,
): IntegrityReport[] {
  return findings.map((finding) => ({
    ...findingFor(
      [session, finding.rule, finding.path, finding.test, finding.summary],
      switchesOf(finding.rule),
      muting,
    ),
    ...finding,
  }));
}

export function notExaminedReports(files: readonly NotExamined[]): UnreadReport[] {
  return files.map(({ path, reason }) => ({
    reason: "not-examined",
    count: 1,
    lines: [],
    path,
    description: `${path} was not examined: ${reason}`,
  }));
}

const UNREAD: Readonly<Record<Unread["reason"], (count: number) => string>> = {
  "bad-line": (count) => `${plural(count, "line")} that could not be parsed`,
  "torn-line": () => "an unfinished last line",
  "long-line": (count) => `${plural(count, "line")} over 64 MiB`,
  "missing-subagent": (count) => `${plural(count, "subagent")} without a transcript`,
  "missing-result": (count) => `${plural(count, "command")} without a recorded result`,
  "cut-output": (count) => `${plural(count, "check")} whose output was cut`,
  "bad-command": (count) => `${plural(count, "command")} that could not be fully parsed`,
};

export function unreadReports(
  unread: ReadonlyMap<keyof typeof UNREAD, { count: number; lines: number[] }>,
): UnreadReport[] {
  return [...unread].map(([reason, { count, lines }]) => ({
    reason,
    count,
    lines: [...lines],
    description: UNREAD[reason](count),
  }));
}

export const gap = (reason: UnreadReport["reason"], description: string, count = 1): UnreadReport => ({
  reason,
  count,
  lines: [],
  description,
});

export function recordGaps({ unreadRequests: count }: WorkRecord): UnreadReport[] {
  return count ? [gap("requests", `${plural(count, "request")} beyond the size limits`, count)] : [];
}
