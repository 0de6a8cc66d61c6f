// The pull request that a job runs for, and the git objects that checking it needs. Branch names and titles, which its
// author chooses, are never read: only commit ids and the fork's name, each checked for its shape.

import { readFileSync } from "node:fs";
import * as v from "valibot";
import { causeOf, TickmarkError } from "../../base/errors.ts";
import { tryParse } from "../../base/json.ts";
import type { Git } from "../../git/git.ts";
import { GIT_ID } from "../../receipts/format/events.ts";
import { BRANCH, copiesOf, outputOf } from "../../receipts/store/branch.ts";
import { fetchObjects, fetchTip } from "../../receipts/store/remote.ts";

const Side = v.object({
  sha: v.pipe(v.string(), v.regex(GIT_ID)),
  // Null once a fork has been deleted.
  repo: v.nullish(v.object({ full_name: v.pipe(v.string(), v.regex(/^\w[\w.-]*\/[\w.-]+$/)) })),
});
const Event = v.object({ pull_request: v.object({ base: Side, head: Side }) });

export interface PullRequest {
  base: string;
  /** The author's last commit, which a receipt binds. It is not the merge commit that the job checks out. */
  head: string;
  /** The URL of the repository that the head comes from, if that is another one. */
  fork?: string;
}

export function readPullRequest(env: NodeJS.ProcessEnv): PullRequest {
  if (!env.GITHUB_EVENT_PATH) throw new TickmarkError("GITHUB_EVENT_PATH is not set. This runs inside GitHub Actions.");
  const event = v.safeParse(Event, tryParse(readFileSync(env.GITHUB_EVENT_PATH, "utf8")));
  if (!event.success)
    throw new TickmarkError(
      `This ${env.GITHUB_EVENT_NAME} event describes no pull request. Run the workflow "on: pull_request".`,
    );
  const { base, head } = event.output.pull_request;
  const other = head.repo?.full_name !== base.repo?.full_name ? head.repo?.full_name : undefined;
  return { base: base.sha, head: head.sha, fork: other && `${env.GITHUB_SERVER_URL}/${other}` };
}

/** A checkout is one commit deep by default, and a merge base found in part of the history can be the wrong one. */
export function fetchHistory(git: Git, { base, head }: PullRequest): void {
  const shallow = git.text(["rev-parse", "--is-shallow-repository"]) === "true";
  if (shallow || [base, head].some((commit) => !git.run(["cat-file", "-e", `${commit}^{commit}`]).ok))
    fetchObjects(git, "origin", [base, head], shallow ? ["--unshallow"] : []);
}

/** Brings the repository's receipts branch, and the fork's, to where `receipt verify` looks. Returns what went wrong. */
export function fetchReceipts(git: Git, { fork }: PullRequest): string[] {
  const track = (remote: string, tip: string | undefined) => {
    const ref = `refs/remotes/${remote}/${BRANCH}`;
    outputOf(git, ["update-ref", ...(tip ? [ref, tip] : ["-d", ref])]);
  };
  const problems: string[] = [];
  // A runner that keeps its workspace may still hold the last job's fork.
  track("tickmark-fork", undefined);
  try {
    track("origin", fetchTip(git, "origin"));
  } catch (error) {
    // A full checkout that kept no credentials has fetched the branch already, if there is one.
    if (!copiesOf(git).some(({ name }) => name === `origin/${BRANCH}`)) problems.push(causeOf(error));
  }
  try {
    if (fork) track("tickmark-fork", fetchTip(git, fork));
  } catch (error) {
    problems.push(causeOf(error));
  }
  return problems;
}
