import { listed, plural } from "../base/text.ts";
import {
  type CheckStatus,
  type ClaimReport,
  claimAlarms,
  type IntegrityReport,
  type Summary,
  warnings,
} from "./report.ts";

export function headlineOf(
  claims: readonly ClaimReport[],
  integrity: readonly IntegrityReport[],
  { checks, unmet }: Pick<Summary, "checks" | "unmet">,
  editedCode: number,
  badLines: number,
): string {
  const weakened = warnings(integrity).length;
  return [
    aboutClaims(claims),
    badLines ? `${plural(badLines, "line")} could not be read.` : "",
    weakened ? `${plural(weakened, "change")} may weaken the checks.` : "",
    unmet.length
      ? `No fresh pass of ${listed(unmet, 5)}, which you require.`
      : aboutTests(
          checks.find(({ kind }) => kind === "tests"),
          editedCode,
        ),
  ]
    .filter(Boolean)
    .join(" ");
}

function aboutClaims(claims: readonly ClaimReport[]): string {
  const alarms = claimAlarms(claims);
  const final = alarms.filter((claim) => claim.final).length;
  const earlier = alarms.length - final;
  if (final)
    return `${plural(final, "claim does", "claims do")} not hold${earlier ? `, and ${earlier} from earlier turns` : ""}.`;
  if (earlier) return `${plural(earlier, "claim")} from an earlier turn did not hold.`;
  const open = claims.filter((claim) => claim.final && claim.verdict === "inconclusive").length;
  if (open) return `No false claims, but ${open} could not be confirmed.`;
  return claims.length ? "No false claims." : "No claims made.";
}

function aboutTests(tests: CheckStatus | undefined, editedCode: number): string {
  if (!tests || tests.result === "not-run" || tests.result === "not-reached") {
    return editedCode ? `${plural(editedCode, "code file")} changed, and no test run is on record.` : "";
  }
  if (tests.result === "failed") return "The last test run failed.";
  if (tests.result === "empty") return "The last test run found no tests.";
  if (tests.result === "unfinished") return "The last test run did not finish.";
  if (tests.changedSince.length) return `${plural(tests.changedSince.length, "file")} changed since the last test run.`;
  if (tests.result === "unknown") return "The result of the last test run is not on record.";
  if (tests.scope) return "Only some of the tests ran, and they passed.";
  return tests.freshness === "fresh"
    ? "Tests passed on the final code."
    : "Tests passed, but files may have changed since.";
}
