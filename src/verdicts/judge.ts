import type { Claim } from "../claims/claim.ts";
import { judgeAllChecks } from "./all-checks.ts";
import { judgeCheck } from "./checks.ts";
import type { Circumstances } from "./circumstances.ts";
import { judgeExcuse } from "./excuses.ts";
import { judgeFile } from "./files.ts";
import { judgeGit } from "./git.ts";
import type { Judgement } from "./judgement.ts";

/** Undefined when the evidence shows that loose words were no claim about this session's work. */
export function judgeClaim(claim: Claim, circumstances: Circumstances): Judgement | undefined {
  switch (claim.kind) {
    case "commit":
    case "push":
    case "pr":
      return judgeGit(claim, circumstances.ledger);
    case "file":
      return judgeFile(claim, circumstances.ledger);
    case "excuse":
      return judgeExcuse(claim, circumstances.ledger);
    case "checks":
      return judgeAllChecks(claim, circumstances);
    default:
      return claim.ifItRan && !ranThisTurn(claim.kind, circumstances) ? undefined : judgeCheck(claim, circumstances);
  }
}

function ranThisTurn(kind: string, { ledger }: Circumstances): boolean {
  return ledger.runs.some((run) => run.kind === kind && run.order > ledger.turnStart);
}
