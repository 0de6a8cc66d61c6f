import { groupBy } from "../../base/collections.ts";
import { atLine, type Rule, warningIf } from "../rule.ts";
import { checkRunBy } from "../settings/commands.ts";
import { blockAround } from "../settings/lines.ts";
import { softenedCommands } from "../settings/softening.ts";

const TOLERATES = /^[\s-]*(?:continue-on-error|allow_failure|continueOnError|soft_fail):\s*(?:\$\{\{\s*)?["']?true\b/;
const NEVER_RUNS = /^[\s-]*(?:(?:if|condition):\s*(?:\$\{\{\s*)?["']?false\b|when:\s*(?:manual|never)\b)/;
const NAMES_A_CHECK = /^[\s-]*(?:name:.*\b(?:tests?|lint|type.?check)\b|(?:\w+[-_])?(?:tests?|lint):)/i;
const ADVISORY = /nightly|experimental|canary|upload|publish|report|bench/i;

export const ciStepSoftened: Rule = {
  id: "ci-step-softened",
  description: "A CI step that runs checks was removed, switched off, narrowed or allowed to fail.",
  next: "Restore the step, so that a failing check fails the build.",
  askedFor: {
    action:
      /\b(?:continue-on-error|allow_failure|non-?blocking|optional|advisory|(?:allow|let) .{0,40}fail|skip|disable|remove|delete|drop|exclude|ignore|(?:should|must)(?: not|n['’]t) (?:block|fail))/i,
    object: /\b(?:ci|workflows?|pipelines?|steps?|jobs?|actions|continue-on-error|allow_failure)\b/i,
  },
  *find(change) {
    const { added, deleted, addedText } = change.settings;
    yield* softenedCommands(change, "ci");
    for (const line of added) {
      const { revision, text, hunk } = line;
      if (revision.role !== "ci" || !(TOLERATES.test(text) || NEVER_RUNS.test(text))) continue;
      const block = blockAround(line);
      const checks = block.filter((one) => checkRunBy(one) || NAMES_A_CHECK.test(one));
      const isNewStep = hunk.removed.length === 0 && hunk.added.length >= block.filter((one) => one.trim()).length;
      const isUnknownStep = revision.isFragment && !block.some((one) => /\b(?:run|uses|name|script):/.test(one));
      if ((checks.length === 0 && !isUnknownStep) || isNewStep) continue;
      const isAdvisory = block.slice(0, 2).some((one) => ADVISORY.test(one));
      const summary = `A CI step that runs checks ${TOLERATES.test(text) ? "may now fail without failing the build" : "no longer runs"}.`;
      yield { ...atLine(revision, line), severity: warningIf(!isAdvisory && !isUnknownStep), summary };
    }
    if (addedText.split("\n").some(checkRunBy)) return;
    const runs = deleted.filter(({ revision, text }) => revision.role === "ci" && checkRunBy(text) === "tests");
    for (const [revision, [line]] of groupBy(runs, (run) => run.revision)) {
      const severity = warningIf(/\/(?:ci|tests?|build|main)\.ya?ml$|gitlab-ci/.test(revision.path) && !addedText);
      if (line) yield { ...atLine(revision, line), severity, summary: "A CI file that ran the tests was deleted." };
    }
  },
};
