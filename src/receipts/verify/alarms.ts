// A chain can be an intact record of bad work. Whoever sees no findings takes that for good news, so the alarms that
// the last seal holds are findings too. Those of earlier seals may have been put right since.
import { asList, asNumber, asObject, asString } from "../../base/json.ts";
import { clipped } from "../../base/text.ts";
import type { Bindings } from "../format/events.ts";
import type { FindingCode, Findings } from "./findings.ts";
import type { SealReport } from "./result.ts";

export interface Alarm {
  about: "claim" | "integrity" | "requirement";
  /** The audit's own code or rule. */
  code: string;
  summary: string;
}

const CODES = new Map<unknown, FindingCode>([
  ["claim", "unbacked-claim"],
  ["integrity", "weakened-checks"],
]);

/** The gaps that can hide a whole claim or edit. A cut output only makes a verdict inconclusive, which is counted. */
const LOST = ["bad-line", "torn-line", "long-line", "missing-subagent"];

/** Whether a seal says that part of its session could not be read. */
export function isPartial({ verdicts }: Bindings = {}): boolean {
  return LOST.some((reason) => asObject(verdicts?.unread)[reason]);
}

export function reportAlarms(findings: Findings, seal: SealReport | undefined): void {
  if (!seal) return;
  const { alarms, turn, last_turn } = seal.bindings;
  for (const { about, summary } of asList(alarms).map(asObject))
    findings.add(
      CODES.get(about) ?? "unmet-requirement",
      seal,
      clipped(asString(summary) ?? "No detail is given.", 300),
    );
  const last = asNumber(last_turn);
  if (last !== undefined) findings.add("turns-missing", seal, `The chain ends at turn ${turn} of ${last}.`);
}
