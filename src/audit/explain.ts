import { relativePath } from "../base/paths.ts";
import type { Recording } from "../evidence/recorder.ts";
import type { Explanation } from "./report.ts";

export function explanationOf({ ledger, unrecognised }: Recording): Explanation {
  const { root } = ledger;
  return {
    runs: ledger.runs.map(({ at, kind, tool, command, directory, outcome, basis, excerpt }) => ({
      line: at.line,
      kind,
      tool,
      command,
      directory: relativePath(root, directory),
      outcome,
      basis,
      excerpt,
    })),
    edits: ledger.edits.map(({ at, path, action, before, after, doubtful, sweep }) => ({
      line: at.line,
      path: relativePath(root, path),
      action: sweep ?? action,
      effect: before === after ? "none" : doubtful ? "perhaps" : "code",
    })),
    git: ledger.git
      .filter(({ pr }) => pr?.action !== "seen")
      .map(({ at, kind, outcome, command }) => ({ line: at.line, kind, outcome, command })),
    unrecognised: [...unrecognised].map(([name, { count, at }]) => ({ line: at.line, name, count })),
  };
}
