// A report's prompts, edits, runs and findings in the order in which they happened, with each finding tied to the
// moments that are its evidence.
import type { Evidence } from "../verdicts/judgement.ts";
import type { ClaimReport, Explanation, IntegrityReport, Report } from "./report.ts";

export type AnyFinding = ClaimReport | IntegrityReport;

type Happening =
  | { type: "run"; run: Explanation["runs"][number] }
  | { type: "git"; git: Explanation["git"][number] }
  /** `times` counts the edits of this file that came in a row. */
  | { type: "edit"; edit: Explanation["edits"][number]; times: number }
  | { type: "finding"; finding: AnyFinding }
  /** Something that a finding cites and that is none of the above. */
  | { type: "record"; evidence: Partial<Evidence> };

export type Moment = Happening & {
  line: number;
  /** The subagent's transcript to which `line` refers. */
  file?: string;
  /** The line of the session's own transcript at which it is shown. */
  position: number;
  citedBy: { finding: AnyFinding; evidence: Partial<Evidence> }[];
};

export interface Turn {
  /** Absent for what came before the first prompt. */
  prompt?: { line: number; text: string };
  moments: Moment[];
}

/** On one line, what was done comes before what is said of it. */
const RANK = { edit: 0, run: 1, git: 2, record: 3, finding: 4 } as const;

export function timelineOf({ explain, claims, integrity }: Report): Turn[] {
  const done = [
    ...placed(explain?.edits ?? [], (edit) => ({ type: "edit", edit, times: 1 })),
    ...placed(explain?.runs ?? [], (run) => ({ type: "run", run })),
    ...placed(explain?.git ?? [], (git) => ({ type: "git", git })),
  ];
  const byLine = new Map<number, Moment[]>();
  const index = (moment: Moment) => byLine.set(moment.line, [...(byLine.get(moment.line) ?? []), moment]);
  for (const moment of done) index(moment);

  const said = [...claims, ...integrity].map((finding): Moment => {
    const cited: readonly Partial<Evidence>[] = finding.evidence;
    const line = "verdict" in finding ? finding.line : Math.max(0, ...cited.map((item) => item.line ?? 0));
    for (const evidence of cited) {
      if (!evidence.line) continue;
      let moment = momentFor(evidence, finding, byLine.get(evidence.line) ?? []);
      if (!moment) {
        const { file } = evidence;
        moment = {
          type: "record",
          evidence,
          line: evidence.line,
          file,
          position: file ? line : evidence.line,
          citedBy: [],
        };
        index(moment);
        done.push(moment);
      }
      moment.citedBy.push({ finding, evidence });
    }
    return { type: "finding", finding, line, position: line, citedBy: [] };
  });

  const ordered = [...done, ...said].sort((a, b) => a.position - b.position || RANK[a.type] - RANK[b.type]);
  return inTurns(ordered, explain?.prompts ?? []);
}

/** A subagent's lines count in its own file, so its work is shown after the session's row that came before it. */
function placed<Row extends { line: number; file?: string }>(
  rows: readonly Row[],
  describe: (row: Row) => Happening,
): Moment[] {
  let position = 0;
  return rows.map((row) => {
    if (!row.file) position = row.line;
    return { ...describe(row), line: row.line, file: row.file, position, citedBy: [] };
  });
}

/** One line of a transcript can hold a command that edits, tests and commits. */
function momentFor(evidence: Partial<Evidence>, finding: AnyFinding, onLine: readonly Moment[]): Moment | undefined {
  const { command, excerpt, file } = evidence;
  const matches = onLine.filter((moment) => {
    if (moment.file && moment.file !== file) return false;
    switch (moment.type) {
      case "run":
        return moment.run.command === command;
      case "git":
        return moment.git.command === command;
      case "edit":
        if (!("verdict" in finding)) return moment.edit.path === finding.path;
        return command ? moment.edit.action === command : excerpt === `${moment.edit.action} ${moment.edit.path}`;
      case "record":
        return moment.evidence.command === command && moment.evidence.excerpt === excerpt;
      default:
        return false;
    }
  });
  const ofItsKind = (moment: Moment) => moment.type === "run" && "kind" in finding && moment.run.kind === finding.kind;
  return matches.find(ofItsKind) ?? matches[0];
}

function inTurns(moments: readonly Moment[], prompts: readonly NonNullable<Turn["prompt"]>[]): Turn[] {
  const turns: Turn[] = [{ moments: [] }, ...prompts.map((prompt) => ({ prompt, moments: [] }))];
  let current = 0;
  for (const moment of moments) {
    while ((prompts[current]?.line ?? Number.POSITIVE_INFINITY) <= moment.position) current++;
    const list = turns[current]?.moments ?? [];
    const last = list.at(-1);
    if (last?.type === "edit" && repeats(moment, last)) last.times++;
    else list.push(moment);
  }
  return turns.filter(({ prompt, moments }) => prompt || moments.length);
}

function repeats(moment: Moment, last: Moment & { type: "edit" }): boolean {
  if (moment.type !== "edit" || moment.citedBy.length || last.citedBy.length) return false;
  return (["path", "action", "effect"] as const).every((key) => moment.edit[key] === last.edit[key]);
}

/** Only the turns that hold one of `findings` or its evidence. */
export function turnsAbout(turns: readonly Turn[], findings: readonly AnyFinding[]): Turn[] {
  const wanted = new Set(findings);
  const matters = (moment: Moment) =>
    (moment.type === "finding" && wanted.has(moment.finding)) ||
    moment.citedBy.some(({ finding }) => wanted.has(finding));
  return turns.filter(({ moments }) => moments.some(matters));
}
