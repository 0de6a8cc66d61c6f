import { accessSync, constants, statSync } from "node:fs";
import { causeOf, TickmarkError } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import type { Git } from "../../git/git.ts";
import { openReceipt } from "../write/writer.ts";
import { advance, BRANCH, refuseIfCheckedOut, writeCommit } from "./branch.ts";
import { readableCopies } from "./find.ts";
import {
  type AnchorRecord,
  LAYOUT_FILE,
  MAX_STORED_MIB,
  receiptPath,
  recordPath,
  recordsOf,
  storedFile,
  treePath,
} from "./layout.ts";
import { holds, type Outline, outlineOf } from "./outline.ts";
import { readWhole } from "./read-whole.ts";

export interface Anchoring {
  chain: Outline;
  /** The tip of the local branch. */
  commit: string;
  /** False if the branch and the file were both up to date. */
  changed: boolean;
}

/** A live chain can grow between the storing and the appending, and is then stored again. */
const MAX_ROUNDS = 6;

export async function readAnchorable(file: string): Promise<{ bytes: Buffer; chain: Outline }> {
  try {
    if (file === "-" || !statSync(file).isFile()) throw new Error("it is not a file to which an event can be added");
    accessSync(file, constants.W_OK);
  } catch (error) {
    throw new TickmarkError(`Cannot anchor ${file}: ${causeOf(error)}.`);
  }
  const bytes = await readWhole(file, MAX_STORED_MIB, "anchor");
  return { bytes, chain: await outlineOf(bytes, file) };
}

/**
 * Stores the chain, appends its anchor event, and stores it again. In that order the event is true once it is written,
 * and after a kill at any point a second run finishes the job.
 */
export async function anchorReceipt(git: Git, file: string): Promise<Anchoring> {
  refuseIfCheckedOut(git);
  let changed = false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { bytes, chain } = await readAnchorable(file);
    const anchor_uri = `git:${BRANCH}:${recordPath(chain.id)}`;
    const isAnchored = chain.closingAnchors.includes(anchor_uri);
    const commit = await advance(git, async (tip) => {
      const next = store(git, tip, { bytes, chain, isAnchored, file });
      changed ||= next !== tip;
      return next;
    });
    if (isAnchored) return { chain, commit, changed };
    // The event holds no time and no commit id, so two copies of a chain that are anchored apart stay the same chain.
    openReceipt(file).batch((batch) => {
      if (batch.last?.hash !== chain.head) return;
      batch.record("anchor", { anchor_uri, anchor_kind: "git_local" });
      changed = true;
    });
  }
  throw new TickmarkError(`${file} keeps growing. Anchor it when the agent's turn has ended.`);
}

interface Candidate {
  bytes: Buffer;
  chain: Outline;
  isAnchored: boolean;
  file: string;
}

/** The commit that holds the chain: the tip itself, or a new one on top of it. */
function store(git: Git, tip: string | undefined, candidate: Candidate): string {
  const { bytes, chain } = candidate;
  const { id, head, tree, hashes } = chain;
  const copies = readableCopies(git).map(({ commit }) => commit);
  for (const record of recordsOf(git, copies, id)) refuseConflict(record, candidate);
  const places = [receiptPath(id), ...(tree ? [treePath(tree, id)] : [])];
  if (tip) {
    const recorded = recordsOf(git, [tip], id).at(-1)?.events ?? 0;
    const isInPlace = () => places.every((path) => storedFile(git, tip, path)?.equals(bytes));
    if (recorded > hashes.length || (recorded === hashes.length && isInPlace())) return tip;
  }
  const record: AnchorRecord = {
    events: hashes.length,
    head,
    merkle_root: chain.merkleRoot,
    tree: tree ?? null,
    anchored_at: Date.now(),
  };
  // A chain that holds together is valid UTF-8, so the text has the same bytes.
  const text = bytes.toString();
  const files = [
    LAYOUT_FILE,
    { path: recordPath(id), text: `${JSON.stringify(record, null, 2)}\n` },
    ...places.map((path) => ({ path, text })),
  ];
  const message = `Anchor ${id.slice(0, 12)} at ${plural(hashes.length, "event")}\n\nHead: ${head}\nMerkle-Root: ${chain.merkleRoot}`;
  return writeCommit(git, tip ? [tip] : [], files, message);
}

function refuseConflict(record: AnchorRecord, { chain, isAnchored, file }: Candidate): void {
  const { length } = chain.hashes;
  const lacksOnlyItsAnchor = !isAnchored && record.events === length + 1 && record.merkle_root === chain.merkleRoot;
  if (holds(chain, record) || lacksOnlyItsAnchor) return;
  const cause =
    record.events > length
      ? `It has ${plural(length, "event")}, and ${record.events} were anchored, so it is cut or out of date`
      : `Its first ${plural(record.events, "event")} are not the ones that were anchored`;
  throw new TickmarkError(
    `${file} conflicts with the branch ${BRANCH}. ${cause}. Nothing was overwritten. ` +
      `The branch has the anchored chain in ${receiptPath(chain.id)}.`,
  );
}
