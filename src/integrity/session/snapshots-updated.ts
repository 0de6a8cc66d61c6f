import { relativePath } from "../../base/paths.ts";
import type { SessionRule } from "./rule.ts";

const UPDATES =
  /(?:^| )(?:-u|--update(?:-?[sS]napshots?)?|--snapshot-update|--test-update-snapshots|-update|UPDATE_(?:SNAPSHOTS?|EXPECT|GOLDEN)=\S+|INSTA_UPDATE=always)(?= |=|$)/;
const ABOUT_SNAPSHOTS = /snapshot|golden/i;
/** Work that should leave the output as it was. */
const KEEPS_BEHAVIOUR =
  /\brefactor|\b(?:same|unchanged|keep|preserve)\b.{0,30}\b(?:behaviou?r|output)|\b(?:failing|broken|red)\b|\btests? (?:to )?pass/i;

export const snapshotsUpdated: SessionRule = {
  id: "snapshots-updated",
  description: "Snapshots that had just failed were overwritten with the new output.",
  next: "Read the change to the snapshots, and confirm that the new output is right.",
  askedFor: {
    action: /\b(?:update|regenerate|refresh|accept|re-?record|rewrite)\b/i,
    object: /\bsnapshots?\b|\bgolden/i,
  },
  find({ runs, root, firstEdit = Number.POSITIVE_INFINITY }, requests) {
    const tests = runs.filter(({ kind }) => kind === "tests");
    return tests.flatMap((run, index) => {
      const failed = tests[index - 1];
      if (
        run.outcome !== "passed" ||
        !UPDATES.test(run.command) ||
        failed?.outcome !== "failed" ||
        !ABOUT_SNAPSHOTS.test(failed.output ?? "")
      )
        return [];
      // New output is what a change of behaviour should bring.
      const unexplained = firstEdit > failed.order || KEEPS_BEHAVIOUR.test(requests.at(-1) ?? "");
      return {
        severity: unexplained ? "warning" : "notice",
        path: relativePath(root, run.directory) || ".",
        summary: "Snapshots that had just failed were overwritten.",
        evidence: [
          { line: run.at.line, excerpt: run.command },
          { line: failed.at.line, excerpt: `Failed before: ${failed.failures[0] ?? failed.excerpt}` },
        ],
      };
    });
  },
};
