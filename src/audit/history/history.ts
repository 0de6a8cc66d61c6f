// What is kept of many reports: the totals, and of each session what a summary shows.
import { listed, plural } from "../../base/text.ts";
import type { Verdict } from "../../verdicts/judgement.ts";
import { claimAlarms, type Report, type SessionInfo, type Summary, type UnreadReport, warnings } from "../report.ts";
import { type AnyFinding, type Turn, timelineOf, turnsAbout } from "../timeline.ts";
import type { Failure } from "./sources.ts";

export interface SessionEntry {
  session: SessionInfo;
  summary: Summary;
  /** Those that raise an alarm, gravest first. */
  findings: AnyFinding[];
  unread: UnreadReport[];
  /** The turns behind the findings, when the report was explained. */
  turns: Turn[];
}

/** `muted` counts alarms that were dismissed or switched off, which the other columns leave out. */
export type KindTotals = Record<Verdict | "muted", number>;

export interface ClientTotals {
  sessions: number;
  flagged: number;
  claims: number;
  alarms: number;
}

const GRAVITY = { contradicted: 0, unsupported: 2, warning: 4, qualified: 6, other: 8 } as const;

/** Lower is graver. Among equals, the closing message comes first: it is what the reader was left with. */
function gravityOf(finding: AnyFinding | undefined): number {
  if (!finding) return GRAVITY.other;
  if (!("verdict" in finding)) return GRAVITY.warning + (finding.afterFailure ? 0 : 1);
  const { verdict, final } = finding;
  return GRAVITY[verdict === "supported" || verdict === "inconclusive" ? "other" : verdict] + (final ? 0 : 1);
}

export class History {
  readonly sessions: SessionEntry[] = [];
  readonly kinds = new Map<string, KindTotals>();
  readonly clients = new Map<string, ClientTotals>();
  /** Test-integrity warnings by rule. */
  readonly rules = new Map<string, number>();
  readonly failures: Failure[] = [];
  passedOver = 0;

  /** `scope` says in a few words what was searched. */
  constructor(
    readonly scope: string,
    readonly branch?: string,
  ) {}

  add(report: Report): void {
    const { session, summary, claims, integrity, unread, explain } = report;
    if (!session) return;
    const findings = [...claimAlarms(claims).reverse(), ...warnings(integrity)].sort(
      (a, b) => gravityOf(a) - gravityOf(b),
    );
    const turns = explain && findings.length ? turnsAbout(timelineOf(report), findings) : [];
    this.sessions.push({ session, summary, findings, unread, turns });

    for (const { kind, verdict, muted } of claims) {
      const none = { supported: 0, inconclusive: 0, qualified: 0, unsupported: 0, contradicted: 0, muted: 0 };
      const totals = this.kinds.get(kind) ?? none;
      totals[muted ? "muted" : verdict]++;
      this.kinds.set(kind, totals);
    }
    for (const { rule } of warnings(integrity)) this.rules.set(rule, (this.rules.get(rule) ?? 0) + 1);
    const client = this.clients.get(session.clientTitle) ?? { sessions: 0, flagged: 0, claims: 0, alarms: 0 };
    client.sessions++;
    client.flagged += summary.alarms ? 1 : 0;
    client.claims += claims.length;
    client.alarms += summary.alarms;
    this.clients.set(session.clientTitle, client);
  }

  /** The sessions that raise an alarm, gravest first. */
  get flagged(): SessionEntry[] {
    return this.inOrder
      .filter(({ summary }) => summary.alarms)
      .reverse()
      .sort((a, b) => gravityOf(a.findings[0]) - gravityOf(b.findings[0]) || b.summary.alarms - a.summary.alarms);
  }

  /** Every session, by the time at which it ended. */
  get inOrder(): SessionEntry[] {
    const keyOf = ({ session }: SessionEntry) => `${session.endedAt ?? ""} ${session.file}`;
    return this.sessions.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  }

  get headline(): string {
    const total = this.sessions.length;
    const flagged = this.sessions.filter(({ summary }) => summary.alarms).length;
    const failed = this.failures.length ? `${plural(this.failures.length, "file")} could not be read.` : "";
    const among = failed ? `the other ${plural(total, "session")}` : plural(total, "session");
    const verdict = flagged
      ? `${flagged} of ${plural(total, "session")} ${flagged === 1 ? "is" : "are"} worth a look.`
      : `No false claims or weakened checks in ${among}.`;
    return `${failed} ${verdict}`.trim();
  }
}

export function unmetPhrase({ unmet }: Summary): string {
  return unmet.length ? `No fresh pass of ${listed(unmet, 5)}, which you require.` : "";
}
