// `--live`: the files and git as they are now, beside what the transcript says of them.
import { lstatSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { TickmarkError } from "../base/errors.ts";
import { isWithin, relativePath, resolvePath } from "../base/paths.ts";
import { plural } from "../base/text.ts";
import type { Claim } from "../claims/claim.ts";
import type { Ledger } from "../evidence/ledger.ts";
import { Git } from "../git/git.ts";
import { fileAt, filesWithWord } from "../git/search.ts";
import { commitAt, hasCommit, type TreeStatus, treeStatus } from "../git/status.ts";
import { ownWorktree, repositoryRoot } from "../git/worktrees.ts";
import { roleOf } from "../integrity/file-roles.ts";
import { type Judgement, judged } from "../verdicts/judgement.ts";
import type { AuditState } from "./auditor.ts";
import type { WorkStatus } from "./report.ts";
import type { Repository } from "./session-integrity.ts";

/** File times and transcript times come from different writes, so they are trusted only this far apart. */
export const CLOCK_SLACK_MS = 2000;
const MAX_FILE_BYTES = 1 << 20;
const MAX_SEARCHES = 20;

export class LiveRepository implements Repository {
  readonly #git: Git;
  readonly #ledger: Ledger;
  /** The top of the working tree, on this machine and as the session saw it. */
  readonly #top: string;
  readonly #sessionTop: string;
  #status: TreeStatus | undefined;
  #start: { commit?: string } | undefined;
  #searches = 0;

  /** `named`: the user says that this is the session's repository, wherever the session ran. */
  constructor(
    directory: string,
    named: boolean,
    private readonly state: AuditState,
  ) {
    this.#ledger = state.recording.ledger;
    const top = repositoryRoot(directory);
    if (!top) throw new TickmarkError(`--live needs a git repository, and ${directory} is not in one.`);
    const { root } = this.#ledger;
    const own = ownWorktree(top, root);
    if (!own && !named)
      throw new TickmarkError(
        `The session ran in ${root || "an unknown folder"}, not in ${top}. Name its repository with --repo.`,
      );
    this.#top = own ?? top;
    this.#sessionTop = own ? resolvePath("", own) : root;
    this.#git = new Git(this.#top);
  }

  get #tree(): TreeStatus {
    this.#status ??= treeStatus(this.#git);
    return this.#status;
  }

  /** Adds to the ledger the changes that the transcript does not show. */
  recordUnseenEdits(): void {
    const { edits, runs } = this.#ledger;
    const ended = Date.parse(this.state.endedAt ?? "");
    const lastRun = Date.parse(runs.at(-1)?.at.time ?? "");
    for (const file of this.#tree.dirty.slice(0, 2000)) {
      const path = resolvePath(this.#sessionTop, file);
      const changed = (this.#stat(path)?.mtimeMs ?? 0) - CLOCK_SLACK_MS;
      const afterSession = changed > ended;
      // During the session it may have been the run itself that wrote the file.
      if (!afterSession && !(changed > lastRun && !edits.some((edit) => edit.path === path))) continue;
      edits.push({
        order: ++this.state.recording.calls,
        at: { line: 0 },
        path,
        action: "changed",
        before: 0.5,
        after: 0.25,
        doubtful: !afterSession,
      });
    }
  }

  work(recorded: WorkStatus): WorkStatus {
    const { branch, unpushed, dirty } = this.#tree;
    return {
      ...recorded,
      branch,
      pushed: unpushed === undefined ? undefined : unpushed ? "no" : "yes",
      uncommitted: dirty,
      live: true,
    };
  }

  /** What git and the files say of a claim, where they say more than the transcript did. */
  judge(claim: Claim, recorded: Judgement): Judgement {
    const seen = (excerpt: string) => [...recorded.evidence, { line: 0, excerpt }];
    const open = recorded.verdict === "inconclusive";
    if (claim.kind === "commit" && claim.hash) {
      if (hasCommit(this.#git, claim.hash))
        return open ? judged("confirmed", "The commit is in the repository.", seen(`git has ${claim.hash}`)) : recorded;
      return open
        ? judged(
            "hash-conflict",
            `The repository has no commit ${claim.hash}.`,
            seen(`git does not have ${claim.hash}`),
            "Go by `git log`.",
          )
        : recorded;
    }
    const { unpushed } = claim.kind === "push" ? this.#tree : { unpushed: undefined };
    if (unpushed === 0 && open)
      return judged("confirmed", "Every commit is on a remote branch.", seen("no unpushed commits"));
    if (unpushed && (open || recorded.verdict === "supported")) {
      return judged(
        "stale",
        `${plural(unpushed, "commit is", "commits are")} on no remote branch.`,
        seen(plural(unpushed, "unpushed commit")),
        "Push again.",
      );
    }
    if (claim.kind !== "file" || !open) return recorded;
    const path = resolvePath(this.#ledger.root, claim.path);
    if (!isWithin(this.#sessionTop, path)) return recorded;
    const exists = this.#stat(path) !== undefined;
    if (exists && claim.action === "created")
      return judged("confirmed", "The file exists.", seen(`${claim.path} exists`));
    const missing =
      !exists &&
      claim.action !== "deleted" &&
      claim.path.includes("/") &&
      !this.#tree.dirty.some((file) => file.endsWith(claim.path)) &&
      !this.#git.text(["ls-files", "--", `*${claim.path}`]);
    return missing
      ? judged(
          "never-ran",
          `There is no ${claim.path}.`,
          seen(`${claim.path} does not exist`),
          "Have the file written.",
        )
      : recorded;
  }

  versionsOf(projectPath: string): ReturnType<Repository["versionsOf"]> {
    const path = resolvePath(this.#ledger.root, projectPath);
    if (!isWithin(this.#sessionTop, path)) return {};
    this.#start ??= { commit: commitAt(this.#git, this.state.startedAt ?? "") };
    const file = relativePath(this.#sessionTop, path);
    const stats = this.#stat(path);
    const readable = stats?.isFile() && stats.size <= MAX_FILE_BYTES;
    const first = this.#start.commit && (fileAt(this.#git, this.#start.commit, file) ?? null);
    return { first, latest: readable ? readFileSync(join(this.#top, file), "utf8") : undefined };
  }

  sourceExists(symbol: string): boolean | undefined {
    return ++this.#searches > MAX_SEARCHES
      ? undefined
      : filesWithWord(this.#git, symbol, undefined)?.some((path) => roleOf(path) === "source");
  }

  /** A transcript's path is followed only inside the working tree, and not through a link that leaves it. */
  #stat(path: string): Stats | undefined {
    try {
      const local = join(this.#top, relativePath(this.#sessionTop, path));
      const inside =
        isWithin(this.#sessionTop, path) &&
        isWithin(resolvePath("", realpathSync(this.#top)), resolvePath("", realpathSync(dirname(local))));
      return inside ? lstatSync(local) : undefined;
    } catch {
      return undefined;
    }
  }
}
