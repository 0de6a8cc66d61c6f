// A history as one comment. It names no file on the author's machine, since it is written to be posted.
import { type History, type SessionEntry, unmetPhrase } from "../audit/history/history.ts";
import type { AnyFinding } from "../audit/timeline.ts";
import { baseName } from "../base/paths.ts";
import { plural } from "../base/text.ts";
import { endedPhrase, entryTone, notesOn, scopePhrase, type Table, totalsOf } from "./history-phrases.ts";
import { escaped, findingsMarkdown, statusMarkdown, table } from "./markdown.ts";
import { MARKS } from "./phrases.ts";

/** These keep the summary within the 65,536 characters of a comment on GitHub. */
const SHOWN_SESSIONS = 10;
const SHOWN_FINDINGS = 3;
const LISTED_SESSIONS = 50;

export function renderHistoryMarkdown(history: History, verbose = false): string {
  const { flagged, branch, inOrder, failures } = history;
  const shown = verbose ? flagged : flagged.slice(0, SHOWN_SESSIONS);
  const latest = branch === undefined ? undefined : inOrder.at(-1);
  const blocks = [
    `### tickmark: ${escaped(history.headline)}`,
    escaped(scopePhrase(history)),
    ...(latest ? latestState(latest) : []),
    ...(latest || verbose ? sessionList(inOrder, verbose) : []),
    ...shown.flatMap((entry) => flaggedSession(entry, verbose)),
    shown.length < flagged.length ? `And ${plural(flagged.length - shown.length, "more session")} worth a look.` : "",
    ...totalsOf(history).map(totals),
    escaped(notesOn(history).join(" ")),
    failures.length ? `**Not read:** ${failures.map(({ file }) => escaped(baseName(file))).join(", ")}.` : "",
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function totals({ columns, rows }: Table): string {
  return table(
    columns.map(({ title }) => title.charAt(0).toUpperCase() + title.slice(1)),
    rows.map(({ label, counts }) => [escaped(label), ...counts]),
    "--:",
  );
}

function nameOf({ session }: SessionEntry): string {
  return escaped(`${session.clientTitle} ${session.id ?? baseName(session.file)}`);
}

/** Only the last session can say how the branch was left. */
function latestState({ summary }: SessionEntry): string[] {
  return [`**In the latest session:** ${escaped(summary.headline)}`, ...statusMarkdown(summary)];
}

function sessionList(entries: readonly SessionEntry[], verbose: boolean): string[] {
  const shown = verbose ? entries : entries.slice(-LISTED_SESSIONS);
  const rows = shown.map((entry) => [
    nameOf(entry),
    escaped(endedPhrase(entry.session)),
    entry.summary.work?.commits.length ?? 0,
    `${MARKS[entryTone(entry)]} ${escaped(entry.summary.headline)}`,
  ]);
  return [
    table(["Session", "Ended (UTC)", "Commits", "Outcome"], rows),
    shown.length < entries.length ? `And ${plural(entries.length - shown.length, "earlier session")}.` : "",
  ];
}

function flaggedSession(entry: SessionEntry, verbose: boolean): string[] {
  const { session, summary, findings } = entry;
  const shown = verbose ? findings : findings.slice(0, SHOWN_FINDINGS);
  const item = (finding: AnyFinding) =>
    findingsMarkdown(
      {
        schema: 1,
        session,
        summary,
        claims: "verdict" in finding ? [finding] : [],
        integrity: "verdict" in finding ? [] : [finding],
        unread: [],
      },
      false,
    );
  const more = shown.length < findings.length ? `And ${plural(findings.length - shown.length, "more finding")}.` : "";
  return [
    `#### ${[nameOf(entry), escaped(endedPhrase(session))].filter(Boolean).join(" · ")}`,
    shown.map(item).join("\n"),
    [more, unmetPhrase(summary)].filter(Boolean).join(" "),
  ];
}
