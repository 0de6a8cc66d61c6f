// From what a person calls a checkpoint to its id.
import { TickmarkError } from "../../base/errors.ts";
import { asObject, asString, tryParse } from "../../base/json.ts";
import { clipped, listed } from "../../base/text.ts";
import { type Commit, commitNamed } from "./commits.ts";
import { BRANCH, isCheckpointId, type Store, TEMPORARY_BRANCH } from "./store.ts";

export interface Named {
  /** The root tree of each checkpoint, by id. Never empty. */
  trees: Map<string, string>;
  /** The ids in the commit's trailers that the clone lacks. */
  missing: string[];
  /** Set when the name was a commit's. */
  commit?: Commit;
}

export function resolveName(store: Store, name: string): Named {
  if (TEMPORARY_BRANCH.test(name)) {
    throw new TickmarkError(
      `${name} is one of Entire's temporary branches, which may hold secrets. Name a commit or a checkpoint id.`,
    );
  }
  const ids = store.idsStartingWith(name);
  const commit = ids.includes(name) ? undefined : commitNamed(store.git, name);
  if (commit?.checkpoints.length) {
    const other = ids.find((id) => !commit.checkpoints.includes(id));
    if (!other) return { ...stored(store, commit.checkpoints), commit };
    throw new TickmarkError(
      `"${name}" names both commit ${commit.id} and checkpoint ${other}. Give one of them in full.`,
    );
  }
  if (ids.length > 1) {
    throw new TickmarkError(`"${name}" begins ${ids.length} checkpoint ids: ${listed(ids)}. Give more of the id.`);
  }
  if (ids.length) return stored(store, ids);
  if (commit) {
    throw new TickmarkError(
      `Commit ${commit.id.slice(0, 12)} has no Entire-Checkpoint trailer. "git log --grep=Entire-Checkpoint" lists the commits that have one.`,
    );
  }
  const what = isCheckpointId(name) ? `checkpoint ${name}` : `checkpoint or commit "${clipped(name, 100)}"`;
  throw notHere(store, what);
}

function stored(store: Store, ids: readonly string[]): Named {
  const trees = store.treesOf(ids);
  if (!trees.size) throw notHere(store, `checkpoint ${listed(ids)}`);
  return { trees, missing: ids.filter((id) => !trees.has(id)) };
}

function notHere(store: Store, what: string): TickmarkError {
  const elsewhere = checkpointRemote(store);
  const remote = elsewhere ?? "origin";
  return new TickmarkError(
    [
      `This clone has no ${what}.`,
      ...(elsewhere
        ? ["The checkpoint_remote in .entire/settings.json says that checkpoints are kept elsewhere."]
        : []),
      "An ordinary clone leaves out refs/entire/*, and a single-branch one the checkpoint branch. Fetch them:",
      `  git fetch ${remote} "refs/entire/*:refs/entire/*" "refs/heads/${BRANCH}*:refs/remotes/${elsewhere ? "checkpoints" : remote}/${BRANCH}*"`,
    ].join("\n"),
  );
}

/** The setting goes into a command for the person to run, so anything but a plain address is left out. */
function checkpointRemote({ git }: Store): string | undefined {
  const settings = asObject(tryParse(git.text(["cat-file", "blob", "HEAD:.entire/settings.json"]) ?? ""));
  const setting = asObject(settings.strategy_options).checkpoint_remote;
  if (!setting) return undefined;
  const { provider, repo } = asObject(setting);
  const address = provider === "github" ? `https://github.com/${asString(repo)}` : (asString(setting) ?? "");
  return /^\w[\w.@/-]*(?::[\w./-]+)?$/.test(address) ? address : "REMOTE";
}
