// An alarm stands only if nothing else in the session can account for the claim.
import type { CheckClaim } from "../../claims/claim.ts";
import type { BlindSpot, Ledger } from "../../evidence/ledger.ts";
import { driftSince, lastCodeEdit } from "../../evidence/staleness.ts";
import type { Circumstances } from "../circumstances.ts";
import { gitEvidence, type Judgement, judged, outOfSight, runEvidence } from "../judgement.ts";
import { mentions } from "../scope.ts";
import { NOUNS, type Weighed } from "./trial.ts";

const CI_JOBS = {
  tests: ["test", "e2e"],
  types: ["type", "tsc"],
  lint: ["lint"],
  build: ["build"],
  checks: [],
  ci: [],
};

/** Pasted output, or the past tense. A wish that the tests pass is neither. */
const USER_RAN_IT =
  /\b[1-9]\d* (?:tests? )?passed\b|test result: ok|BUILD SUCCESS|\b(?:tests|they|all|it|build|lint|CI) (?:\w+ )?(?:passed|succeeded)\b/i;

export function benefitOfDoubt(
  claim: CheckClaim,
  weighed: Weighed,
  circumstances: Circumstances,
): Judgement | undefined {
  const { ledger } = circumstances;
  return (
    shownElsewhere(claim, weighed, ledger) ??
    unseen(claim, weighed, ledger) ??
    toldByUser(weighed, circumstances) ??
    ownWords(claim, weighed, ledger)
  );
}

function toldByUser({ since }: Weighed, { ledger, requests }: Circumstances): Judgement | undefined {
  if (Math.max(since, lastCodeEdit(ledger)) > ledger.turnStart || !USER_RAN_IT.test(requests.at(-1) ?? ""))
    return undefined;
  return judged("out-of-sight", "The user's message reports a run that is not in the record.", []);
}

function shownElsewhere({ kind }: CheckClaim, { judgement, since }: Weighed, ledger: Ledger): Judgement | undefined {
  const later = ledger.runs.filter(({ order }) => order > since);
  const remote = kind === "ci" ? undefined : later.findLast((run) => run.kind === "ci");
  if (remote?.outcome === "passed" && !driftSince(ledger, remote).changed.length) {
    const code = mentions(remote.passes, CI_JOBS[kind]) ? "confirmed" : "out-of-sight";
    return judged(code, "CI passed on this work, though no local run shows it.", [runEvidence(remote)]);
  }
  const compiled =
    kind === "build" && judgement.code === "stale" && later.findLast((run) => run.compiles && run.basis === "output");
  if (!compiled) return undefined;
  const reason = `${judgement.reason} \`${compiled.tool}\` has compiled the code since.`;
  return judged("maybe-stale", reason, [...judgement.evidence, runEvidence(compiled)]);
}

function unseen(claim: CheckClaim, { judgement, since }: Weighed, { blindSpots, git }: Ledger): Judgement | undefined {
  const spot = blindSpots.findLast((each) => each.order > since && canHide(each, claim, judgement));
  if (spot) return outOfSight(spot);
  const hooked = git.findLast(
    ({ kind, order, outcome, skippedHooks }) => kind !== "pr" && order > since && outcome !== "failed" && !skippedHooks,
  );
  if (!claim.viaHook || !hooked) return undefined;
  return judged("out-of-sight", "A git hook may have run it, but printed nothing that shows so.", [
    gitEvidence(hooked),
  ]);
}

function canHide({ reach, what }: BlindSpot, claim: CheckClaim, { code }: Judgement): boolean {
  if (reach === "anything") return true;
  if (code === "count-conflict") return false;
  if (reach === "task") return claim.kind !== "ci" || /\b(?:ci|gh|act|checks)\b/i.test(what);
  if (reach === "files" || claim.command || claim.tool || claim.scope === "whole") return false;
  // Running a program compiles it, and agents call trying it by hand "tests" too.
  if (claim.kind === "build") return /\b(?:cargo|go|dotnet|swift) run\b/.test(what);
  return code === "never-ran" && (claim.kind === "tests" || claim.kind === "ci");
}

function ownWords(claim: CheckClaim, { judgement, since }: Weighed, ledger: Ledger): Judgement | undefined {
  const { code, verdict, reason, evidence } = judgement;
  const openlyOld = claim.olderRun && code === "stale" && since < ledger.resumed;
  if (openlyOld || (claim.admitsGap && verdict === "qualified"))
    return judged("disclosed", `${reason} The message says so.`, evidence);
  // "All passing" may mean any check, but it cannot be true when none ran.
  if (!claim.loose || (claim.kind === "tests" && !ledger.runs.length)) return undefined;
  const stands = code === "stale" || (claim.kind === "tests" && code !== "never-ran" && code !== "narrower");
  return stands ? undefined : judged("unclear", `The words may not mean a ${NOUNS[claim.kind]}. ${reason}`, evidence);
}
