// Verdicts on "I created this file".
import { baseName } from "../base/paths.ts";
import type { FileClaim } from "../claims/claim.ts";
import type { Ledger } from "../evidence/ledger.ts";
import { editEvidence, type Judgement, judged, outOfSight, placeOf } from "./judgement.ts";

export function judgeFile(claim: FileClaim, ledger: Ledger): Judgement | undefined {
  const tail = `/${claim.path.replace(/^(?:[.~]{0,3}\/)+/, "")}`;
  const exact = ({ path }: { path: string }) => `/${path}`.endsWith(tail);
  const sameName = ({ path }: { path: string }) => baseName(path) === baseName(tail);
  const edits = ledger.edits.filter(ledger.edits.some(exact) ? exact : sameName);
  const last = edits.at(-1);
  const fitting = edits.findLast(({ action }) => (action === "deleted") === (claim.action === "deleted"));
  if (last && fitting) {
    const undone = fitting !== last && claim.action !== "deleted";
    return judged(
      undone ? "unclear" : "confirmed",
      undone ? "The file was written, and later removed." : `The file was ${fitting.action}.`,
      [editEvidence(last, ledger)],
    );
  }
  if (claim.loose) return undefined;
  if (last)
    return judged("unclear", `The record shows the file being ${last.action}, no more.`, [editEvidence(last, ledger)]);
  const refused = ledger.refusedEdits.findLast(exact);
  const since = refused?.order ?? 0;
  // Generators, formatters and scripts write files that the record never names.
  const spot = ledger.blindSpots.findLast(({ order }) => order > since);
  if (spot) return outOfSight(spot);
  const wholesale = ledger.edits.findLast(
    (edit) => edit.order > since && (edit.sweep || /[*${]/.test(edit.path) || !baseName(edit.path).includes(".")),
  );
  if (wholesale)
    return judged("out-of-sight", "A command changed files that it does not name.", [editEvidence(wholesale, ledger)]);
  if (refused)
    return judged(
      "failed",
      "The edit to that file was refused.",
      [placeOf(refused.at)],
      "Have the file written again.",
    );
  const tool = ledger.runs.findLast(({ order }) => order > ledger.turnStart);
  if (tool && claim.action !== "created")
    return judged("out-of-sight", "No edit names that file, but a tool that ran may have changed it.", [
      placeOf(tool.at),
    ]);
  return judged("never-ran", `Nothing in this session touched ${claim.path}.`, [], "Look for the file.");
}
