import { CODES, isAlarm } from "../verdicts/judgement.ts";

export interface RuleInfo {
  id: string;
  group: "verdict" | "claim kind" | "integrity";
  description: string;
}

const KINDS = ["tests", "types", "lint", "build", "checks", "ci", "commit", "push", "pr", "file", "excuse"];

/** Everything that a project's settings can switch off. */
export const RULES: readonly RuleInfo[] = [
  ...Object.entries(CODES)
    .filter(([, { verdict }]) => isAlarm(verdict))
    .map(([id, { meaning }]): RuleInfo => ({ id, group: "verdict", description: meaning })),
  ...KINDS.map(
    (id): RuleInfo => ({ id, group: "claim kind", description: `Every alarm on a claim of the kind ${id}.` }),
  ),
];
