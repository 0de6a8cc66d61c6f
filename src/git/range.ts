import { TickmarkError } from "../base/errors.ts";
import { Git } from "./git.ts";

export interface Range {
  /** A commit id. */
  from: string;
  /** A commit id. Absent for the working tree. */
  to?: string;
  description: string;
}

const DEEPEN = 'Run "git fetch --unshallow", or set "fetch-depth: 0" on the checkout step in CI.';

/** Git at the top of the repository that holds `directory`. */
export function openRepository(directory: string): Git {
  const { ok, stdout, stderr } = new Git(directory).run(["rev-parse", "--is-bare-repository", "--show-toplevel"]);
  const [bare, top] = stdout.toString().split("\n");
  if (ok && top) return new Git(top);
  if (bare === "true") return new Git(directory);
  if (!stderr.includes("not a git repository"))
    throw new TickmarkError(`git cannot read ${directory}: ${stderr.split("\n", 1)[0]}`);
  throw new TickmarkError(`${directory} is not in a git repository, so there are no versions to compare.`);
}

/** `A..B` compares two commits. `A...B` and a lone `BASE` start from the merge base, as a pull request does. */
export function resolveRange(git: Git, base = "HEAD"): Range {
  const dots = /\.{2,3}/.exec(base);
  if (!dots) {
    const commit = resolveCommit(git, base);
    const from = base === "HEAD" ? commit : mergeBase(git, commit, resolveCommit(git, "HEAD"), base);
    return { from, description: `the working tree against ${from === commit ? base : `its merge base with ${base}`}` };
  }
  const left = resolveCommit(git, base.slice(0, dots.index) || "HEAD");
  const to = resolveCommit(git, base.slice(dots.index + dots[0].length) || "HEAD");
  return { from: dots[0] === "..." ? mergeBase(git, left, to, base) : left, to, description: base };
}

export function resolveCommit(git: Git, revision: string): string {
  const couldBeRevision = !/^[-^]|\0/.test(revision);
  const commit = couldBeRevision && git.text(["rev-parse", "--verify", "--quiet", `${revision}^{commit}`]);
  if (commit) return commit;
  if (couldBeRevision && isShallow(git))
    throw new TickmarkError(`"${revision}" is not in this shallow clone. ${DEEPEN}`);
  if (!git.text(["rev-parse", "--verify", "--quiet", "HEAD"]))
    throw new TickmarkError("This repository has no commits yet, so there is nothing to compare with.");
  throw new TickmarkError(`Unknown revision "${revision}". Name a branch, a tag or a commit.`);
}

function mergeBase(git: Git, one: string, other: string, name: string): string {
  const commit = git.text(["merge-base", one, other]);
  if (commit) return commit;
  if (isShallow(git)) throw new TickmarkError(`This shallow clone lacks the merge base for "${name}". ${DEEPEN}`);
  throw new TickmarkError(`"${name}" has no merge base: the histories are unrelated. Compare them with A..B.`);
}

function isShallow(git: Git): boolean {
  return git.text(["rev-parse", "--is-shallow-repository"]) === "true";
}
