// The events that open and close a turn.
import { claimAlarms, type Report } from "../../audit/report.ts";
import { asList, asObject, type JsonObject } from "../../base/json.ts";
import { plural } from "../../base/text.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Bindings } from "../format/events.ts";
import type { Recorder } from "../write/recorder.ts";
import { timeOf } from "./deed-events.ts";
import type { Comparison } from "./reconcile.ts";
import type { Turn } from "./turns.ts";
import { alarmsOf, requirementsOf, verdictsOf } from "./verdicts.ts";

const MOST_NAMED = 100;

export type TurnFacts = Omit<Turn, "footprint">;

/** `before`: whether it is known how the files stood when the work began. */
export interface Files extends Comparison {
  before: "known" | "unknown";
}

/** Returns the claim's `seq`. */
export function claimTurn(recorder: Recorder, { number, promptHash, at }: TurnFacts, continues?: true): number {
  return recorder.claim({
    action: "turn",
    declared: "afterwards",
    turn: number,
    continues,
    user_prompt_hash: promptHash,
    line: at?.line,
    at: timeOf(at?.time),
  }).seq;
}

/** Returns how many errors it recorded. `unbacked` counts the alarms on what the agent said in the turn. */
export function closeTurn(recorder: Recorder, claim_seq: number, turn: TurnFacts, unbacked: number): number {
  const { number, promptHash, replyHash } = turn;
  recorder.externalAction({
    claim_seq,
    venue: "conversation",
    request: { turn: number, user_prompt_hash: promptHash },
    response: { status: replyHash ? "answered" : null, reply_hash: replyHash },
  });
  if (unbacked) {
    const message = `The record does not back ${plural(unbacked, "claim")} of the agent's.`;
    recorder.error({ claim_seq, phase: "verified", error_type: "unbacked-claim", message });
  } else if (replyHash)
    recorder.verified({ claim_seq, match: { kind: "turn", turn: number }, evidence_tier: "reported" });
  else recorder.error({ claim_seq, error_type: "unfinished", message: "The turn has no closing message." });
  return unbacked || !replyHash ? 1 : 0;
}

export function unbackedByTurn({ claims, session }: Report): Map<number, number> {
  const counts = new Map<number, number>();
  for (const claim of claimAlarms(claims)) {
    // The audit's claims are in turn 1 at the earliest, even when no prompt is on record.
    const turn = Math.min(claim.turn, session?.turns ?? 0);
    counts.set(turn, (counts.get(turn) ?? 0) + 1);
  }
  return counts;
}

/** Without `files`, git was not consulted. A file is called a silent edit only when its earlier state is known. */
export function reconcile(recorder: Recorder, errors: number, files?: Files, period?: string): void {
  if (!files) {
    recorder.reconciliation({
      unit: "files",
      compared: false,
      matched: 0,
      unmatched: 0,
      errors,
      evidence_tier: "reported",
    });
    return;
  }
  const { before, named, indirect, rest } = files;
  const paths = rest.slice(0, MOST_NAMED);
  recorder.reconciliation({
    unit: "files",
    period,
    compared: true,
    before,
    matched: named,
    errors,
    indirect: indirect.length,
    indirect_edits: indirect.slice(0, MOST_NAMED),
    ...(before === "known"
      ? { unmatched: rest.length, silent_edits: paths }
      : { unmatched: 0, unattributed: rest.length, unattributed_edits: paths }),
  });
}

export function auditBindings(report: Report, settings: Settings): Bindings {
  return {
    verdicts: verdictsOf(report, settings),
    requirements: requirementsOf(report),
    alarms: alarmsOf(report),
  };
}

/** The changed files that no edit names, for whoever reads only the last seal. `earlier` is the seal before's. */
export function filesBinding(files: Files | undefined, earlier?: unknown): JsonObject | undefined {
  if (!files && !earlier) return undefined;
  const merged = (field: string, paths: readonly string[] = []) =>
    [...new Set([...asList(asObject(earlier)[field]), ...paths])].slice(0, MOST_NAMED);
  return {
    indirect: merged(
      "indirect",
      files?.indirect.map(({ path }) => path),
    ),
    unattributed: merged("unattributed", files?.before === "unknown" ? files.rest : []),
  };
}
