// Commits, pushes and pull requests, from the commands and from what git and gh print.
import { resolvePath } from "../base/paths.ts";
import { clipped, detached, wordSet } from "../base/text.ts";
import type { CommandEvent } from "../session/events.ts";
import type { GitAction, GitStatus } from "./ledger.ts";
import { complaintIn } from "./outcome.ts";
import type { StepStatus } from "./shell/statuses.ts";
import { downstream, type Script, type Step } from "./shell/step.ts";

export interface GitFacts {
  actions: GitAction[];
  status?: GitStatus;
  branch?: string;
}

interface GitCall {
  script: Script;
  statuses: readonly StepStatus[];
  lines: readonly string[];
  event: CommandEvent;
  orderOf(step: number): number;
  /** The call also ran a script or a task, which may have used git itself. */
  hosted: boolean;
}

const COMMITTED = /^\[(detached HEAD|\S+)(?: \(\S{1,30}\))? ([\da-f]{7,40})\] /;
const NOT_COMMITTED = /^(?:nothing (?:added )?to commit|no changes added to commit|Aborting commit)/;
const HOOK_REFUSED =
  /\b(?:pre-(?:commit|push)|commit-msg|husky|lefthook|hook)\b.{0,80}\b(?:fail|exit|declin|reject)|^- hook id: /i;
const PUSHED =
  /^ ?(?:\* \[new branch\]|[+ ] ?[\da-f]{7,40}\.{2,3}([\da-f]{7,40})|[\da-f]{7,40}\.\.([\da-f]{7,40})) {1,40}\S+ {1,40}-> (\S+)|^Everything up-to-date|set up to track/;
const NOT_PUSHED = /^ ?! \[(?:remote )?rejected\]|^error: failed to push|^fatal: /;
const PULL_REQUEST = /https?:\/\/[^\s"'<>)]{1,200}\/(?:pull|merge_requests)\/(\d+)/;
const MAKES_COMMITS = wordSet("cherry-pick revert am merge");
const PR_ACTIONS = new Map<string, NonNullable<GitAction["pr"]>["action"]>([
  ["create", "created"],
  ["merge", "merged"],
  ["edit", "updated"],
  ["ready", "updated"],
  ["reopen", "updated"],
]);

/** A git step's subcommand and its arguments, after git's own options. */
export function gitCommand(step: Step): { name: string; args: string[]; directory: string } | undefined {
  if (step.program !== "git") return undefined;
  let directory = step.directory;
  for (let index = 1; index < step.argv.length; index++) {
    const word = step.argv[index] ?? "";
    if (word === "-C") directory = resolvePath(directory, (step.argv[++index] ?? ".").replace(/^\$/, "/$"));
    else if (word === "-c") index++;
    else if (!word.startsWith("-")) return { name: word, args: step.argv.slice(index + 1), directory };
  }
  return undefined;
}

/** `git diff REVISION`, unfiltered, shows every change in the working tree, staged or not. */
export function showsWholeDiff(step: Step): boolean {
  const git = gitCommand(step);
  return (
    git?.name === "diff" &&
    git.args.length === 1 &&
    /^(?:HEAD|(?:origin\/)?(?:main|master))$/.test(git.args[0] ?? "") &&
    !step.pipedTo &&
    !step.stdout
  );
}

export function gitFactsOf(call: GitCall): GitFacts {
  const { script, lines, event } = call;
  const facts: GitFacts = { actions: [] };
  if (!call.hosted && !script.steps.some(({ program }) => program === "git" || program === "gh" || program === "glab"))
    return facts;
  const commitLines = lines.filter((line) => COMMITTED.test(line));
  for (const step of script.steps) {
    const git = gitCommand(step);
    const entry = {
      order: call.orderOf(step.index),
      at: event.at,
      command: clipped(
        step.text.replace(/ 2>&1$| ?"?\$\(cat <<[\s\S]*/, (match) => (match.includes("cat") ? " …" : "")),
        100,
      ),
      directory: git?.directory ?? step.directory,
    };
    const action = git ? gitAction(git.name, git.args, step, call, commitLines) : pullRequestAction(step, call);
    if (action) facts.actions.push({ ...entry, ...action });
    if (git?.name === "status")
      facts.status = {
        order: entry.order,
        at: event.at,
        ...statusIn(lines, git.args, script.steps.length === 1 && event.result.succeeded === true),
      };
  }
  if (call.hosted) {
    const entry = {
      order: call.orderOf(script.steps.length),
      at: event.at,
      command: clipped(event.command, 100),
      directory: event.directory,
    };
    for (const line of commitLines) facts.actions.push({ ...entry, ...commitFrom(line) });
    const pushed =
      lines.some((line) => line.startsWith("To ")) && !facts.actions.some(({ kind }) => kind === "push")
        ? pushFrom(lines)
        : undefined;
    if (pushed) facts.actions.push({ ...entry, ...pushed });
  }
  const switched = lines.map((line) => /^Switched to (?:a new )?branch '(.+)'/.exec(line)?.[1]).findLast(Boolean);
  facts.branch = facts.status?.branch ?? facts.actions.findLast(({ kind }) => kind === "commit")?.branch ?? switched;
  return facts;
}

type Action = Omit<GitAction, "order" | "at" | "command" | "directory">;

function gitAction(
  name: string,
  args: readonly string[],
  step: Step,
  call: GitCall,
  commitLines: string[],
): Action | undefined {
  if (args.includes("--dry-run") || args.includes("--help")) return undefined;
  const byStatus = outcomeByStatus(step, call);
  const { lines } = call;
  const skippedHooks =
    args.includes("--no-verify") ||
    (name === "commit" && args.some((word) => /^-[aqsv]*n[aqsvm]*$/.test(word))) ||
    /\b(?:HUSKY|LEFTHOOK)=0|\bSKIP=\w|core\.hooksPath=/.test(step.text.slice(0, 200));
  const refusal = lines.find((line) => HOOK_REFUSED.test(line));
  const failure = (excerpt: string | undefined) => ({
    outcome: "failed" as const,
    excerpt: excerpt && clipped(excerpt, 200),
    skippedHooks,
    refusedByHook: refusal !== undefined,
  });
  if (name === "commit" || MAKES_COMMITS.has(name)) {
    const line =
      byStatus === "not-reached" || args.some((word) => /^-[a-z]?q|^--quiet/.test(word))
        ? undefined
        : commitLines.shift();
    if (line) return { ...commitFrom(line), skippedHooks };
    if (name !== "commit")
      return byStatus === "succeeded" &&
        !args.includes("--abort") &&
        !lines.some((text) => /^(?:Already up|Fast-forward|Squash commit)/.test(text))
        ? { kind: "commit", outcome: byStatus }
        : undefined;
    const followedByStatus = call.script.steps.some((other) => gitCommand(other)?.name === "status");
    const reason = refusal ?? (followedByStatus ? undefined : lines.find((text) => NOT_COMMITTED.test(text)));
    if (byStatus === "failed" || (byStatus === "unknown" && reason))
      return { kind: "commit", ...failure(reason ?? complaintIn(lines)) };
    return {
      kind: "commit",
      outcome: byStatus === "unknown" && wasQuiet(step, call) ? "succeeded" : byStatus,
      skippedHooks,
    };
  }
  const undoes =
    name === "reset" &&
    args.some((word) => /^HEAD[~^]/.test(word)) &&
    !args.includes("--") &&
    byStatus !== "not-reached" &&
    byStatus !== "failed";
  if (undoes) return { kind: "commit", outcome: "undone" };
  if (name !== "push" || args.includes("--delete") || args.includes("-d")) return undefined;
  if (byStatus === "not-reached") return { kind: "push", outcome: byStatus };
  const [pushed, rejected] = [pushFrom(lines), lines.findLast((line) => NOT_PUSHED.test(line))];
  const recovered =
    pushed && rejected && lines.findLastIndex((line) => PUSHED.test(line)) > lines.lastIndexOf(rejected);
  if (
    byStatus === "failed" ||
    (byStatus === "unknown" && rejected && !recovered && (!pushed || !rejected.startsWith("fatal")))
  )
    return { kind: "push", ...failure(rejected ?? refusal) };
  return {
    ...(pushed ?? { kind: "push", outcome: byStatus === "unknown" && wasQuiet(step, call) ? "succeeded" : byStatus }),
    skippedHooks,
  };
}

function outcomeByStatus(step: Step, { statuses }: GitCall): GitAction["outcome"] {
  const { ran, ok } = statuses[step.index] ?? { ran: "maybe" };
  if (ran === "no") return "not-reached";
  return ran === "maybe" || ok === undefined ? "unknown" : ok ? "succeeded" : "failed";
}

/** git and gh complain when they fail, so a finished call that shows no complaint had no failure. */
function wasQuiet(step: Step, { lines, event }: GitCall): boolean {
  const hidden =
    step.stderrDiscarded ||
    step.background ||
    downstream(step).some(({ program }) => program !== "tail" && program !== "head");
  return (
    !hidden &&
    event.result.state === "exited" &&
    event.result.succeeded !== false &&
    !event.result.cut &&
    !complaintIn(lines.filter((line) => !/^[\da-f]{7,40} /.test(line)))
  );
}

function commitFrom(line: string): Action {
  const [, branch, hash] = COMMITTED.exec(detached(line)) ?? [];
  return {
    kind: "commit",
    outcome: "succeeded",
    hash,
    branch: branch === "detached HEAD" ? undefined : branch,
    excerpt: clipped(line, 200),
  };
}

function pushFrom(lines: readonly string[]): Action | undefined {
  // A fetch prints lines of the same shape, but they end in a remote's name.
  const matching = lines.filter((line) => PUSHED.test(line) && !/-> (?:origin|upstream)\//.test(line));
  const line = matching.findLast((text) => text.includes("->")) ?? matching.at(-1);
  if (!line) return undefined;
  const [, forced, hash, branch] = PUSHED.exec(detached(line)) ?? [];
  return { kind: "push", outcome: "succeeded", hash: hash ?? forced, branch, excerpt: clipped(line, 200) };
}

function pullRequestAction(step: Step, call: GitCall): Action | undefined {
  const [, noun, verb = "", ...args] = step.argv;
  const viaApi = step.program === "gh" && noun === "api" && step.argv.some((word) => /\/pulls\b/.test(word));
  if (!viaApi && !((step.program === "gh" && noun === "pr") || (step.program === "glab" && noun === "mr")))
    return undefined;
  const action = PR_ACTIONS.get(verb) ?? "seen";
  const urlLine = call.lines.findLast(
    (line) => PULL_REQUEST.test(line) && (action !== "created" || !line.startsWith("remote:")),
  );
  const [url, printedNumber] = PULL_REQUEST.exec(detached(urlLine ?? "")) ?? [];
  const named = /^#?(\d+)$/.exec(args[0] ?? "")?.[1] ?? PULL_REQUEST.exec(args[0] ?? "")?.[1];
  const number = Number(named ?? printedNumber) || undefined;
  const merged = call.lines.some((line) =>
    /"MERGED"|^state:\s+MERGED|^MERGED\b|\bMERGED$|"merged": ?true|[Mm]erged pull request|was already merged/.test(
      line,
    ),
  );
  const byStatus = outcomeByStatus(step, call);
  const shown = action === "created" ? url !== undefined && byStatus !== "failed" : action === "merged" && merged;
  const outcome =
    shown || (byStatus === "unknown" && action !== "created" && wasQuiet(step, call)) ? "succeeded" : byStatus;
  const excerpt = outcome === "failed" ? (complaintIn(call.lines) ?? call.lines.find(Boolean)) : url;
  const queued = action === "merged" && args.includes("--auto") && !merged;
  const pr = {
    action: queued ? "updated" : action,
    number,
    url: !named || named === printedNumber ? url : undefined,
    merged,
  };
  return { kind: "pr", outcome, excerpt: excerpt && clipped(excerpt, 200), pr };
}

function statusIn(lines: readonly string[], args: readonly string[], alone: boolean): Omit<GitStatus, "order" | "at"> {
  const short = lines.findLast((line) => /^## \S+(?: \[.*\])?$/.test(line));
  const long = lines.findLast((line) => line.startsWith("Your branch "));
  const branch =
    lines.map((line) => /^On branch (\S+)/.exec(line)?.[1]).findLast(Boolean) ?? short?.slice(3).split(/\.\.\.| /)[0];
  const tracking = short?.includes("...") ? short : long;
  const count = /\bahead (?:of '\S+' by )?(\d+)/.exec(tracking ?? "")?.[1];
  const ahead = count ? Number(count) : tracking && !/diverged|gone/.test(tracking) ? 0 : undefined;
  const cleanLine = lines.find((line) => line.startsWith("nothing to commit"));
  const terse =
    alone &&
    args.some((word) => /^(?:-s|-sb|--short|--porcelain)/.test(word)) &&
    args.every((word) => word.startsWith("-"));
  const clean = cleanLine !== undefined || (terse && lines.every((line) => !line || line === short));
  const modified = lines
    .flatMap((line) => /^(?: M|M |MM|\tmodified: )\s{0,9}(\S+)$/.exec(line)?.[1] ?? [])
    .slice(0, 100)
    .map(detached);
  return {
    modified,
    branch: branch && branch !== "HEAD" ? detached(branch) : undefined,
    ahead,
    clean,
    excerpt: clipped([tracking, cleanLine].filter(Boolean).join(" "), 200),
  };
}
