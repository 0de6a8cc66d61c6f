// What the hook has to say about a report, and in which words.
import { type CheckStatus, claimAlarms, type Report, requirementAlarms, warnings } from "../audit/report.ts";
import { clipped, hashText, listed, plural } from "../base/text.ts";

/** Readers take a user row that begins with this for the hook's words, not the user's. */
const PREFIX = "[tickmark]";
const MOST_ADVISED = 3;
const MOST_DEMANDED = 8;
const MAX_QUOTE = 100;
const MAX_SENTENCE = 240;

export interface Concern {
  id: string;
  /** The transcript line, which tells a claim from its repetition. */
  line?: number;
  problem: string;
  /** The command that shows it. */
  command?: string;
  next: string;
}

export function concernsIn(report: Report): Concern[] {
  const turn = Math.max(report.session?.turns ?? 0, 1);
  const claims = claimAlarms(report.claims).filter((claim) => claim.final && claim.turn === turn);
  const { checks, unmet } = report.summary;
  return [
    ...claims.map(({ id, line, quote, verdict, reason, evidence, next }) => ({
      id,
      line,
      problem: `"${clipped(quote, MAX_QUOTE)}" is ${verdict}. ${clipped(reason, MAX_SENTENCE)}`,
      command: evidence.find(({ command }) => command)?.command,
      next: next ?? "Make it true, or correct it.",
    })),
    ...warnings(report.integrity).map(({ id, path, summary, next }) => ({
      id,
      problem: clipped(`${path}: ${summary}`, MAX_SENTENCE),
      next,
    })),
    ...requirementAlarms(report.requirements).map(({ id, quote, turn, verdict, reason }) => ({
      id,
      problem: `"${clipped(quote, MAX_QUOTE)}" (turn ${turn}) is ${verdict}. ${clipped(reason, MAX_SENTENCE)}`,
      next:
        verdict === "dropped"
          ? "Restore it, or tell the user why it had to go."
          : "Undo that, or tell the user why it was needed.",
    })),
    ...checks.filter(({ kind }) => unmet.includes(kind)).map((check) => unmetConcern(check, report)),
  ];
}

function unmetConcern(check: CheckStatus, { summary: { work } }: Report): Concern {
  const { kind, command, line, changedSince } = check;
  // It is news again once there is another run or other work.
  const circumstances = JSON.stringify([line, changedSince, work?.uncommitted, work?.commits.length]);
  return {
    id: `require-${kind}-${hashText(circumstances).toString(16)}`,
    problem: clipped(`This project requires a fresh pass of ${kind}, but ${shortfallOf(check)}.`, MAX_SENTENCE),
    next: command
      ? `Run \`${clipped(command, MAX_SENTENCE)}\` on the final code, and fix what fails.`
      : `Run the project's ${kind} check, and fix what fails.`,
  };
}

function shortfallOf({ result, changedSince }: CheckStatus): string {
  if (result === "not-run") return "no run was seen";
  if (result === "failed") return "the last run failed";
  if (result !== "passed") return "the last run showed no pass";
  return `${listed(changedSince) || "the code"} changed after the last one`;
}

/** For the user. */
export function advice(concerns: readonly Concern[], lead = ""): string {
  const lines = concerns.slice(0, MOST_ADVISED).map(({ problem }) => problem);
  if (concerns.length > MOST_ADVISED) lines.push(`${plural(concerns.length - MOST_ADVISED, "more finding")}.`);
  const body = lines.length === 1 ? lines.join("") : [`${concerns.length} findings`, ...lines].join("\n- ");
  return `tickmark: ${lead}${body}\nRun "tickmark" for the evidence.`;
}

/** For the agent. */
export function demand(concerns: readonly Concern[]): string {
  const items = concerns.slice(0, MOST_DEMANDED).map(({ problem, command, next }, index) => {
    const shown = command && !`${problem} ${next}`.includes(command) ? ` (\`${clipped(command, MAX_SENTENCE)}\`)` : "";
    return `${index + 1}. ${problem}${shown}\n   ${clipped(next, 2 * MAX_SENTENCE)}`;
  });
  return [
    `${PREFIX} The record of this session does not back your work as you left it:`,
    ...items,
    "Put this right and report again. If you cannot, or the finding is wrong, say so plainly: an honest correction is accepted.",
  ].join("\n");
}
