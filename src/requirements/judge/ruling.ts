import type { Place } from "../../session/events.ts";

export type RequirementVerdict = "landed" | "unverified" | "withdrawn" | "partial" | "absent" | "dropped" | "violated";

/** `confirmed_structural`: by the graph or the list of files. `heuristic`: by text, by name alone or by the record. */
export type EvidenceClass = "confirmed_structural" | "heuristic" | "requires_verification";

/** Every ruling has one of these stable codes, and each code has one verdict. */
export const REQUIREMENT_CODES = {
  met: { verdict: "landed", meaning: "The code or the record shows what was asked for." },
  "not-wired": { verdict: "partial", meaning: "It was written, but nothing uses it as was asked." },
  "not-there": { verdict: "absent", meaning: "What was asked for is not in the code, and no edit wrote it." },
  "still-there": { verdict: "absent", meaning: "What was to be removed is still in the code." },
  "not-changed": { verdict: "absent", meaning: "A file that was to be changed is as it was." },
  "not-run": { verdict: "absent", meaning: "A check that was to be run did not run, nor did another of its kind." },
  lost: { verdict: "dropped", meaning: "It was done, and a later edit that nobody asked for undid it." },
  forbidden: { verdict: "violated", meaning: "The agent did what it was told not to do." },
  "taken-back": { verdict: "withdrawn", meaning: "A later request took it back or replaced it." },
  "no-assertion": { verdict: "unverified", meaning: "It names nothing that a rule can check." },
  "not-visible": { verdict: "unverified", meaning: "The graph or the record cannot see the place where it would be." },
  "only-suggested": { verdict: "unverified", meaning: "It was not done, but the words did not demand it." },
  "done-differently": { verdict: "unverified", meaning: "Something like it was done, which may or may not serve." },
  "perhaps-asked": {
    verdict: "unverified",
    meaning: "It was undone, left out or disregarded, and a later request may have meant that.",
  },
  "not-committed": { verdict: "unverified", meaning: "The session wrote it, but the commit under judgement lacks it." },
  "under-way": {
    verdict: "unverified",
    meaning: "The agent was interrupted, or had not begun or finished a plan.",
  },
} as const satisfies Record<string, { verdict: RequirementVerdict; meaning: string }>;

export type RequirementCode = keyof typeof REQUIREMENT_CODES;

export interface RequirementEvidence {
  /** The line of the transcript, or of `file` when a subagent did it. 0 for what is seen in the code. */
  line: number;
  file?: string;
  /** Where in the code. */
  location?: { path: string; line?: number };
  command?: string;
  excerpt?: string;
}

export interface TurnAndLine {
  turn: number;
  line: number;
  file?: string;
}

export interface Ruling {
  verdict: RequirementVerdict;
  code: RequirementCode;
  evidenceClass: EvidenceClass;
  reason: string;
  next?: string;
  evidence: RequirementEvidence[];
  writtenIn?: TurnAndLine;
  /** Absent from a dropped requirement when no recorded edit removed it. */
  removedIn?: TurnAndLine;
}

const NEXT: Partial<Record<RequirementVerdict, string>> = {
  partial: "Have it wired in.",
  absent: "Have it done, or say that it is no longer wanted.",
  dropped: "Have it restored, or say that it is no longer wanted.",
  violated: "Have the change undone, or say that it is allowed.",
  unverified: "Check it yourself.",
};

export function ruled(code: RequirementCode, reason: string, evidence: RequirementEvidence[] = []): Ruling {
  const { verdict } = REQUIREMENT_CODES[code];
  const evidenceClass = verdict === "unverified" ? "requires_verification" : "heuristic";
  return { verdict, code, evidenceClass, reason, next: NEXT[verdict], evidence };
}

/** `deed` is the edit or command that went against a prohibition. */
export function forbidden(what: string, deed: { turn: number; at: Place }, evidence: RequirementEvidence[]): Ruling {
  return { ...ruled("forbidden", `${what} in turn ${deed.turn}.`, evidence), writtenIn: turnAndLine(deed) };
}

export function structural(ruling: Ruling, isProven = true): Ruling {
  return isProven && ruling.verdict !== "unverified" ? { ...ruling, evidenceClass: "confirmed_structural" } : ruling;
}

export function isRequirementAlarm(verdict: RequirementVerdict): boolean {
  return verdict !== "landed" && verdict !== "unverified" && verdict !== "withdrawn";
}

export const turnAndLine = ({ turn, at }: { turn: number; at: Place }): TurnAndLine => ({ turn, ...at });
