// Reads a session from Entire's checkpoints, with git alone.
import { TickmarkError } from "../../base/errors.ts";
import { baseName } from "../../base/paths.ts";
import { listed, plural } from "../../base/text.ts";
import type { Git } from "../../git/git.ts";
import type { SessionSink } from "../../session/events.ts";
import { isRedacted } from "../../session/redaction.ts";
import type { SideFiles } from "../client.ts";
import { streamBytes, type Transcript } from "../read-session.ts";
import { attempt, type Folder } from "./blobs.ts";
import { commitOf, sessionHistory } from "./commits.ts";
import { countRedactions, mending, rootOf } from "./mending.ts";
import { type CheckpointSession, type StoredSession, sessionsIn } from "./metadata.ts";
import { resolveName } from "./names.ts";
import { Store } from "./store.ts";
import { hasTranscript, readJoined, transcriptOf } from "./transcript.ts";

export interface Checkpoint {
  /** Of a commit with several checkpoints, the one that holds `session`. */
  id: string;
  /** The code commit to judge against. Absent when no commit in the clone carries the trailer. */
  commit?: string;
  /** The commit from which the session started, as well as can be told. Absent without `commit`, or before a first commit. */
  base?: string;
  sessions: CheckpointSession[];
  /** The session that `stream` reads, and its place in `sessions`. */
  session: CheckpointSession;
  sessionIndex: number;
  /** The top of the repository on the agent's machine. The paths of events lie below it. */
  root?: string;
  /** How many pieces of the transcript were redacted. */
  redacted: number;
  warnings: string[];
  /** Streams the whole session up to the checkpoint, as `streamSession` does. It can be called again. */
  stream(sink: SessionSink): Transcript;
}

/** `name` is an id, the start of one, or a revision with a trailer. `sessionIndex` counts from 0, as Entire does. */
export function openCheckpoint(git: Git, name: string, sessionIndex?: number): Checkpoint {
  const store = new Store(git);
  const named = resolveName(store, name);
  const folderOf = ([id, tree]: [string, string]): Folder => ({ git, id, files: store.filesOf(id, tree) });
  const all = latestOfEach([...named.trees].map(folderOf).map(sessionsIn));
  const stored = chosen(all, name, sessionIndex);
  const transcript = transcriptOf(stored);
  const session = { ...stored.session, startLine: transcript.startLine };
  const id = session.checkpoint;
  const commit = named.commit ?? commitOf(store, id, timeOf(stored));
  const history = commit && sessionHistory(store, commit, isRedacted(session.id ?? "") ? undefined : session.id);

  const warnings = [...transcript.warnings];
  if (named.missing.length) warnings.push(`This clone lacks the commit's checkpoint ${listed(named.missing)}.`);
  if (sessionIndex === undefined && stored !== all.at(-1))
    warnings.push("The last session has no transcript, so an earlier one was read.");
  if (!commit) warnings.push(`No commit in this clone carries the trailer of checkpoint ${id}.`);
  else if (!named.commit && commit.squash)
    warnings.push(`Checkpoint ${id} is found only in a squash merge, which may hold later work too.`);

  let earlier: Folder[] | undefined;
  const sideFiles = subagentRecords(stored.folder, () => {
    earlier ??= [...(history?.trees ?? [])].map(folderOf);
    return earlier;
  });
  const read = (sink: SessionSink, finished?: () => boolean) =>
    streamBytes(transcript.name, transcript.bytes, sink, { finished, sideFiles });
  const root = rootOf(session.filesTouched, read);
  return {
    id,
    commit: commit?.id,
    base: history?.base,
    sessions: all.map((each) => (each === stored ? session : each.session)),
    session,
    sessionIndex: all.indexOf(stored),
    root,
    redacted: countRedactions(transcript.bytes),
    warnings,
    stream: (sink) => read(mending(sink, root)),
  };
}

const timeOf = ({ session }: StoredSession) => Date.parse(session.createdAt ?? "") || 0;

/** The sessions of a squash merge's checkpoints, oldest first. A later transcript of a session holds the earlier ones. */
function latestOfEach(checkpoints: readonly StoredSession[][]): StoredSession[] {
  if (checkpoints.length === 1) return checkpoints.flat();
  const all = checkpoints.flat().sort((a, b) => timeOf(a) - timeOf(b));
  const repeats = ({ session: { id } }: StoredSession, later: StoredSession) =>
    id && !isRedacted(id) && later.session.id === id && hasTranscript(later);
  return all.filter((each, index) => !all.slice(index + 1).some((later) => repeats(each, later)));
}

function chosen(all: readonly StoredSession[], name: string, index: number | undefined): StoredSession {
  const stored = index === undefined ? all.findLast(hasTranscript) : all[index];
  if (stored && hasTranscript(stored)) return stored;
  if (index === undefined) throw new TickmarkError(`Entire stored no transcript for ${name}.`);
  const problem = stored ? `Entire stored no transcript for session ${index}` : `There is no session ${index}`;
  const choices = all.map(({ session }, place) => `${place} (${session.agent ?? "unknown agent"})`);
  throw new TickmarkError(`${problem}. ${name} has ${plural(all.length, "session")}: ${listed(choices, 10)}.`);
}

/** A subagent's record is kept in the checkpoint during which it worked. */
function subagentRecords(own: Folder, earlier: () => readonly Folder[]): SideFiles {
  return {
    spilledOutput: () => undefined,
    subagent(agentId, callId) {
      const recordIn = (folder: Folder) => {
        const records = [...folder.files.keys()].filter((path) =>
          /(?:^|\/)tasks\/[^/]+\/agent-[^/]+\.jsonl$/.test(path),
        );
        const path =
          records.find((each) => baseName(each) === `agent-${agentId}.jsonl`) ??
          records.find((each) => each.includes(`tasks/${callId}/`));
        return path ? [{ folder, path }] : [];
      };
      const found = recordIn(own)[0] ?? earlier().flatMap(recordIn)[0];
      const joined = found && attempt(() => readJoined(found.folder, found.path));
      if (!found || !joined || joined instanceof TickmarkError) return undefined;
      return { name: baseName(found.path), chunks: [joined.bytes] };
    },
  };
}
