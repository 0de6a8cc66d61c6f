// A claim has one outcome, so each edit and command gets a claim of its own: a test that fails and then passes is one
// error and one verified. Nobody declared these claims before acting, and they say so.
import { baseName } from "../../base/paths.ts";
import type { ActionData, Match } from "../format/events.ts";
import type { Recorder } from "../write/recorder.ts";
import type { CommandDeed, Deed, EditDeed } from "./deeds.ts";
import type { InTree } from "./paths.ts";

const MESSAGES = {
  failed: "The record shows that it failed.",
  unfinished: "It was interrupted, or was still running.",
  unknown: "The record does not show how it ended.",
} as const;

interface Parts {
  action: string;
  subject: string;
  data: Omit<ActionData, "claim_seq"> & { venue: string };
  match: Match;
}

/**
 * Returns how many errors it recorded. `turn` is the turn's claim. `ref` goes on the last event, where it shows that
 * the deed is recorded whole.
 */
export function recordDeed(recorder: Recorder, deed: Deed, turn: number, inTree: InTree, ref?: string): number {
  const { ending, at } = deed;
  const { action, subject, data, match } = deed.type === "edit" ? editParts(deed, inTree) : commandParts(deed);
  const where = {
    part_of: turn,
    line: at.file ? undefined : at.line,
    subagent: at.file ? true : undefined,
    at: timeOf(at.time),
  };
  if (ending === "refused") {
    const reason = "The call was refused, or could not be applied.";
    recorder.signalRejected({ would_be_action: `${action}: ${subject}`, rejected_by: "client", reason, ...where, ref });
    return 0;
  }
  const { seq: claim_seq } = recorder.claim({ action, declared: "afterwards", ...where });
  recorder.externalAction({ claim_seq, ...data });
  // The transcript says so. Nothing was run or read again.
  if (ending === "succeeded") recorder.verified({ claim_seq, match, evidence_tier: "reported", ref });
  else recorder.error({ claim_seq, error_type: ending, message: MESSAGES[ending], ref });
  return ending === "succeeded" ? 0 : 1;
}

/** A time is any text that the transcript chose, until it is parsed. */
export function timeOf(text: string | undefined): string | undefined {
  return new Date(text ?? "").toJSON() ?? undefined;
}

function editParts({ path: full, change, from, before, after, diff, ending }: EditDeed, inTree: InTree): Parts {
  const shown = (path: string) => inTree(path) || `(outside the project)/${baseName(path)}`;
  const path = shown(full);
  const done = { write: "written", replace: "written", delete: "deleted", rename: "renamed" }[change];
  return {
    action: "edit_file",
    subject: path,
    data: {
      venue: "filesystem",
      request: { path, from: from && shown(from), pre_edit_hash: before, diff_hash: diff },
      response: ending === "succeeded" ? { status: done, post_edit_hash: after } : { status: null },
    },
    match: { kind: "file_edit", path, expected_hash: after },
  };
}

function commandParts({ summary: command, hash, state, exitCode, ending, checks, git, actor }: CommandDeed): Parts {
  const status = exitCode ?? (ending === "failed" || ending === "succeeded" ? ending : null);
  const ifAny = <T>(list: T[]) => (list.length ? list : undefined);
  return {
    action: "run_command",
    subject: command,
    data: {
      venue: "subprocess",
      request: { command, command_hash: hash, by: actor },
      response: { status, state, checks: ifAny(checks), git: ifAny(git) },
    },
    match: { kind: "command", command, status: exitCode ?? null },
  };
}
