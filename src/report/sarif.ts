import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Finding, Report } from "../audit/report.ts";
import { RULES } from "../audit/rules.ts";
import { VERSION } from "../base/version.ts";
import { isRequirementAlarm } from "../requirements/judge/ruling.ts";
import { isAlarm } from "../verdicts/judgement.ts";

function result(
  ruleId: string,
  level: string,
  text: string,
  path: string,
  line: number | undefined,
  { id, muted }: Finding,
) {
  const uri = isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");
  return {
    ruleId,
    level,
    // Square brackets would make a link.
    message: { text: text.replace(/[[\]]/g, "\\$&") },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line || 1 } } }],
    partialFingerprints: { "tickmark/v1": id },
    suppressions: muted && [{ kind: "external", justification: muted }],
  };
}

/** SARIF 2.1.0. A claim or a requirement is located in the transcript, and an integrity finding in the project. */
export function renderSarif({ claims, integrity, requirements = [], session, unread, summary }: Report): string {
  const transcript = session?.file ?? "";
  const results = [
    ...claims
      .filter(({ verdict }) => isAlarm(verdict))
      .map((claim) =>
        result(
          claim.code,
          claim.verdict === "qualified" ? "warning" : "error",
          `“${claim.quote}” ${claim.reason} ${claim.next ?? ""}`.trim(),
          transcript,
          claim.line,
          claim,
        ),
      ),
    ...integrity.map((finding) =>
      result(
        finding.rule,
        finding.severity === "warning" ? "warning" : "note",
        `${finding.summary} ${finding.next}`,
        finding.path,
        finding.line,
        finding,
      ),
    ),
    ...requirements
      .filter(({ verdict }) => isRequirementAlarm(verdict))
      .map((row) => result(row.code, "error", `“${row.quote}” ${row.reason} ${row.next}`, transcript, row.line, row)),
    ...summary.unmet.map((kind) =>
      result("required", "error", `There is no fresh pass of ${kind}.`, transcript, 1, {
        id: `${session?.id} ${kind}`,
      }),
    ),
  ];
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map((id) => ({
    id,
    shortDescription: {
      text: RULES.find((rule) => rule.id === id)?.description ?? "A required check has no fresh pass.",
    },
  }));
  const toolExecutionNotifications = unread.map(({ description }) => ({
    level: "note",
    message: { text: description },
  }));
  const run = {
    tool: { driver: { name: "tickmark", version: VERSION, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results,
  };
  return `${JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }, null, 2)}\n`;
}
