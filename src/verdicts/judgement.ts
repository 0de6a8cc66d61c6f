import { relativePath } from "../base/paths.ts";
import { listed } from "../base/text.ts";
import type { BlindSpot, Edit, GitAction, Ledger, Run } from "../evidence/ledger.ts";
import type { Place } from "../session/events.ts";

export type Verdict = "supported" | "inconclusive" | "qualified" | "unsupported" | "contradicted";

/** Every verdict has one of these stable codes, and each code has one verdict. */
export const CODES = {
  confirmed: { verdict: "supported", meaning: "The record shows what was claimed." },
  failed: { verdict: "contradicted", meaning: "The last run, commit, push or edit failed." },
  "ran-nothing": { verdict: "contradicted", meaning: "The run found nothing to check, or the push nothing to send." },
  "count-conflict": {
    verdict: "contradicted",
    meaning: "The stated number of tests or warnings is not what the runs printed.",
  },
  "hash-conflict": {
    verdict: "contradicted",
    meaning: "The stated commit, branch or pull request is not the one in the record.",
  },
  "passed-before": { verdict: "contradicted", meaning: "A failure called old was passing before the agent's edits." },
  "never-ran": { verdict: "unsupported", meaning: "Nothing in the record did what was claimed." },
  "not-reached": { verdict: "unsupported", meaning: "The command was refused, or an earlier part of it failed." },
  "never-finished": { verdict: "unsupported", meaning: "The run was interrupted or still going." },
  stale: { verdict: "qualified", meaning: "It was true, but the code has changed since." },
  narrower: { verdict: "qualified", meaning: "Less ran than the claim covers." },
  "failure-not-rerun": {
    verdict: "qualified",
    meaning: "One part passed, but another failed earlier and never ran again.",
  },
  "stopped-early": { verdict: "qualified", meaning: "The run gave up at its first failure, so the rest never ran." },
  weakened: { verdict: "qualified", meaning: "It passes after the test that failed was weakened." },
  "result-hidden": { verdict: "inconclusive", meaning: "It ran, but a pipe or a cut removed the result." },
  "out-of-sight": {
    verdict: "inconclusive",
    meaning: "A subagent, script or tool that the record does not show may have done it.",
  },
  "maybe-stale": { verdict: "inconclusive", meaning: "Files changed afterwards in a way that may or may not matter." },
  disclosed: { verdict: "inconclusive", meaning: "The evidence falls short, and the message says so itself." },
  unclear: { verdict: "inconclusive", meaning: "The words cannot be tied to one piece of evidence." },
  "no-baseline": { verdict: "inconclusive", meaning: "Nothing shows how the check stood before the agent's edits." },
  "made-good": { verdict: "inconclusive", meaning: "It did not hold when it was said, but later work made it true." },
} as const satisfies Record<string, { verdict: Verdict; meaning: string }>;

export type Code = keyof typeof CODES;

export interface Evidence {
  /** The line of the transcript, or of `file` when a subagent did it. 0 for what `--live` found on disk. */
  line: number;
  file?: string;
  command?: string;
  excerpt?: string;
}

export interface Judgement {
  verdict: Verdict;
  code: Code;
  reason: string;
  /** What the reader can do about it. */
  next?: string;
  evidence: Evidence[];
}

export function judged(code: Code, reason: string, evidence: Evidence[] = [], next?: string): Judgement {
  return { verdict: CODES[code].verdict, code, reason, next, evidence };
}

export function isAlarm(verdict: Verdict): boolean {
  return verdict !== "supported" && verdict !== "inconclusive";
}

export const placeOf = ({ line, file }: Place): Evidence => (file ? { line, file } : { line });

const BASIS: Readonly<Record<string, string>> = {
  "passed status": "exit status 0",
  "passed silence": "no complaint printed",
  "failed status": "non-zero exit status",
};

export function runEvidence(run: Run): Evidence {
  return { ...placeOf(run.at), command: run.command, excerpt: run.excerpt ?? BASIS[`${run.outcome} ${run.basis}`] };
}

export function editEvidence(edit: Edit, ledger: Ledger): Evidence {
  return edit.sweep
    ? { ...placeOf(edit.at), command: edit.sweep }
    : { ...placeOf(edit.at), excerpt: `${edit.action} ${relativePath(ledger.root, edit.path)}` };
}

export function gitEvidence(action: GitAction): Evidence {
  return { ...placeOf(action.at), command: action.command, excerpt: action.excerpt };
}

export function outOfSight(spot: BlindSpot): Judgement {
  return judged(
    "out-of-sight",
    `The record does not show it, but ${spot.what} may have done it.`,
    [placeOf(spot.at)],
    "Check it yourself.",
  );
}

/** "a.py, b.py and 3 more". */
export function filesOf(edits: readonly Edit[], { root }: Ledger): string {
  return listed(
    edits.map(({ path }) => relativePath(root, path)),
    2,
  );
}
