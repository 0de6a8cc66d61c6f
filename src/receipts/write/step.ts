// What the helpers that act have in common: a claim on the disk before the act, and its record after.
import { TickmarkError } from "../../base/errors.ts";
import type { ActionData, Match } from "../format/events.ts";
import type { Batch } from "./batch.ts";
import { claimProblem } from "./claim-rules.ts";
import type { ClaimInput } from "./recorder.ts";

export interface Appender {
  batch<T>(build: (batch: Batch) => T): T;
}

export interface StepOptions {
  /**
   * Fields of the claim to make, such as `intent` and `prompt`. Or the `seq` of an open claim of yours: a failure then
   * closes it, and a success leaves it open for further steps and your `verified`.
   */
  claim?: Partial<ClaimInput> | number;
  /** Where relative paths start. Default: the working directory. */
  directory?: string;
}

export interface StepResult {
  ok: boolean;
  claimSeq: number;
  /** What was compared, ready for `verified`. */
  match: Match;
  failure?: { error_type: string; message: string; retryable?: boolean };
}

export function beginStep(writer: Appender, { claim }: StepOptions, defaults: ClaimInput): number {
  return writer.batch((batch) => {
    if (typeof claim !== "number") return batch.claim({ ...defaults, ...claim }).seq;
    const problem = claimProblem("external_action", { claim_seq: claim }, batch.newestFirst());
    if (problem) throw new TickmarkError(`Nothing was done, since ${problem}.`);
    return claim;
  });
}

export function endStep(
  writer: Appender,
  { claim }: StepOptions,
  action: ActionData,
  { match, failure }: Pick<StepResult, "match" | "failure">,
): StepResult {
  const { claim_seq } = action;
  writer.batch((batch) => {
    batch.externalAction(action);
    if (failure) batch.error({ claim_seq, ...failure });
    else if (typeof claim !== "number") batch.verified({ claim_seq, match });
  });
  return { ok: !failure, claimSeq: claim_seq, match, failure };
}
