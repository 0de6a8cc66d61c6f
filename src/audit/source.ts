// Where a session comes from: a transcript, or one of Entire's checkpoints.
import { plural } from "../base/text.ts";
import { streamSession, type Transcript } from "../clients/read-session.ts";
import type { SessionSink } from "../session/events.ts";
import { gap } from "./findings.ts";
import type { UnreadReport } from "./report.ts";

export interface CheckpointName {
  /** A checkpoint's id, the start of one, or a revision whose commit names one. */
  checkpoint: string;
  /** The repository, which may be bare. */
  directory: string;
  /** Which of its sessions, from 0. Omitted: the last. */
  session?: number;
}

export interface SessionSource {
  name: string;
  stream(sink: SessionSink): Transcript;
  /** The commits between which the session worked. */
  code?: { directory: string; at?: string; base?: string };
  unread: UnreadReport[];
}

export async function openSource(session: string | CheckpointName): Promise<SessionSource> {
  if (typeof session === "string") return { name: session, stream: (sink) => streamSession(session, sink), unread: [] };
  const { openCheckpoint } = await import("../clients/entire/checkpoint.ts");
  const git = (await import("../git/range.ts")).openRepository(session.directory);
  const { id, sessions, sessionIndex, commit, base, redacted, warnings, stream } = openCheckpoint(
    git,
    session.checkpoint,
    session.session,
  );
  const others = session.session === undefined ? sessions.length - 1 : 0;
  return {
    name: `checkpoint ${id}${sessions.length > 1 ? `, session ${sessionIndex}` : ""}`,
    stream,
    code: { directory: git.directory, at: commit, base },
    unread: [
      ...(redacted ? [gap("redacted", `${plural(redacted, "passage")} that Entire redacted`, redacted)] : []),
      ...(others
        ? [gap("checkpoint", `${plural(others, "other session")} of this checkpoint (see --session)`, others)]
        : []),
      ...warnings.map((warning) => gap("checkpoint", warning.replace(/\.$/, ""))),
    ],
  };
}
