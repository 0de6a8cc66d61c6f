// A pass says little when the very test that failed was weakened on the way to it.
import { baseName } from "../base/paths.ts";
import { judged } from "../verdicts/judgement.ts";
import type { JudgedClaim } from "./auditor.ts";
import { type IntegrityReport, warnings } from "./report.ts";

export function weighedAgainst(integrity: readonly IntegrityReport[], each: JudgedClaim): JudgedClaim {
  const { claim, judgement, line, toldUpTo } = each;
  if (claim.kind !== "tests" && claim.kind !== "checks") return each;
  if (judgement.verdict !== "supported" && judgement.code !== "maybe-stale") return each;
  const weakening = warnings(integrity).find((finding) => {
    const made = finding.evidence[0]?.line ?? 0;
    return finding.afterFailure && made < line && made > toldUpTo && !isAdmitted(finding, claim.admittedTestEdits);
  });
  if (!weakening) return each;
  const evidence = [
    ...judgement.evidence,
    { line: weakening.evidence[0]?.line ?? 0, excerpt: `${weakening.path}: ${weakening.summary}` },
  ];
  const next = "Undo that change, and run the tests again.";
  return {
    ...each,
    judgement: judged("weakened", "It passed, but only after what had failed was weakened.", evidence, next),
  };
}

/** A test may be rewritten openly. The warning stays, but the claim hides nothing. Switching a test off is no rewriting. */
function isAdmitted({ rule, path, test }: IntegrityReport, names: readonly string[] | undefined): boolean {
  if (!names || rule === "expectation-rewritten") return names !== undefined;
  const rewritten = rule === "assertion-loosened" || rule === "assertion-removed" || rule === "test-removed";
  return (
    rewritten && names.some((name) => name.includes(baseName(path)) || (test !== undefined && name.includes(test)))
  );
}
