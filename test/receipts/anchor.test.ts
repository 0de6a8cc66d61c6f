import { chmodSync, existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { git } from "../support/command.ts";
import { saved, say, scratch, user } from "../support/transcript.ts";
import { project } from "./sessions-support.ts";
import {
  BRANCH,
  chain,
  cloneOf,
  commit,
  cut,
  eventsOf,
  linesOf,
  read,
  receipt,
  repository,
  started,
  tipOf,
  treeOf,
  verified,
} from "./store-support.ts";

const idOf = (file) => eventsOf(file)[0].hash.slice(7);
const folderOf = (file) => `chains/${idOf(file).slice(0, 2)}/${idOf(file)}`;
const stored = (repo, file) => `${git(repo, "show", `${BRANCH}:${folderOf(file)}/receipt.jsonl`)}\n`;

function script(file, text) {
  writeFileSync(file, `#!/bin/sh\n${text}\n`);
  chmodSync(file, 0o755);
  return file;
}

describe("receipt anchor", () => {
  it.each(["sha1", "sha256"])("stores the chain, its head and its root, in layout 1 (%s)", (format) => {
    const repo = repository(undefined, `--object-format=${format}`);
    const tree = treeOf(repo);
    const file = chain().turn(tree, "Prüfen ✓");
    const before = verified(repo, file);
    expect(receipt(repo, "anchor", file).stdout).toContain("Nothing was pushed");
    const after = verified(repo, file);
    expect(after).toMatchObject({ exit: 0, n_events: 7, anchors: 1 });
    expect(eventsOf(file).at(-1).data).toEqual({
      anchor_kind: "git_local",
      anchor_uri: `git:${BRANCH}:${folderOf(file)}/anchor.json`,
      merkle_root: before.merkleRoot,
      covers_seq_range: [0, 5],
    });
    expect(after.trust).toMatchObject({ verdict: "Unverified", dimensions: { Integrity: 80 } });
    expect(git(repo, "ls-tree", "-r", "--name-only", BRANCH).split("\n")).toEqual([
      `${folderOf(file)}/anchor.json`,
      `${folderOf(file)}/receipt.jsonl`,
      "layout.json",
      `trees/${tree.slice(0, 2)}/${tree}/${idOf(file)}.jsonl`,
    ]);
    expect(git(repo, "show", `${BRANCH}:layout.json`)).toBe('{"tickmark_receipts":1}');
    expect(JSON.parse(git(repo, "show", `${BRANCH}:${folderOf(file)}/anchor.json`))).toEqual({
      events: 7,
      head: after.head_hash,
      merkle_root: before.merkleRoot,
      tree,
      anchored_at: expect.any(Number),
    });
    expect(stored(repo, file)).toBe(read(file));
    git(repo, "fsck", "--strict");
  });

  it("touches no index, HEAD or file, and runs no hook, filter or signing program, even to push", () => {
    const remote = cloneOf(repository(), "--bare");
    const repo = cloneOf(remote);
    saved("* filter=spy\n", ".gitattributes", repo);
    saved("staged\n", "staged.txt", repo);
    git(repo, "add", "staged.txt");
    git(repo, "tag", "-am", "Private", "private");
    const trace = join(scratch(), "ran");
    const spy = `echo "$0" >> ${trace}`;
    for (const hook of ["reference-transaction", "pre-push", "post-commit", "post-index-change", "pre-auto-gc"])
      script(join(repo, ".git/hooks", hook), spy);
    const program = script(join(scratch(), "spy"), spy);
    for (const key of [
      "filter.spy.clean",
      "gpg.program",
      "core.fsmonitor",
      "remote.origin.receivepack",
      "remote.origin.uploadpack",
    ])
      git(repo, "config", key, program);
    for (const key of ["commit.gpgSign", "push.gpgSign", "push.followTags", "remote.origin.mirror"])
      git(repo, "config", key, "true");
    const state = () => [
      readdirSync(repo),
      ...["index", "HEAD", "config"].map((name) => readFileSync(join(repo, ".git", name))),
    ];
    const before = state();
    for (const agent of ["one", "two"])
      expect(receipt(repo, "anchor", chain({ agent }).turn(), "--push").status).toBe(0);
    expect(state()).toEqual(before);
    expect(existsSync(trace)).toBe(false);
    const refs = (where) => git(where, "for-each-ref", "--format=%(refname)").split("\n");
    expect(refs(remote)).toEqual(["refs/heads/main", `refs/heads/${BRANCH}`]);
    expect(refs(repo).filter((ref) => ref.includes("tickmark"))).toEqual([
      `refs/heads/${BRANCH}`,
      `refs/remotes/origin/${BRANCH}`,
    ]);
  });

  it("commits as the user if git knows one, and otherwise as tickmark", () => {
    const repo = repository();
    const committer = (agent) => {
      receipt(repo, "anchor", chain({ agent }).turn());
      return git(repo, "log", "-1", "--format=%cn <%ce>", BRANCH);
    };
    expect(committer("one")).toBe("tickmark <tickmark@localhost>");
    git(repo, "config", "user.name", "Ada");
    git(repo, "config", "user.email", "ada@example.com");
    expect(committer("two")).toBe("Ada <ada@example.com>");
  });

  it("changes nothing the second time, and adds to a chain that has grown", () => {
    const repo = repository();
    const { file, turn } = chain();
    const copy = saved(read(turn()), "copy.jsonl");
    receipt(repo, "anchor", file);
    const [tip, text] = [tipOf(repo), read(file)];
    expect(JSON.parse(receipt(repo, "anchor", file, "--json").stdout)).toMatchObject({ changed: false, commit: tip });
    expect(receipt(repo, "anchor", copy).status).toBe(0);
    expect([tipOf(repo), read(file), read(copy)]).toEqual([tip, text, text]);
    receipt(repo, "anchor", turn());
    expect(stored(repo, file)).toBe(read(file));
    expect(verified(repo, file, "--anchor")).toMatchObject({ exit: 0, anchors: 2, completeness: "complete" });
    expect(git(repo, "merge-base", tip, BRANCH)).toBe(tip);
  });

  it("refuses a chain that is cut or rewritten, and overwrites nothing", () => {
    const repo = repository();
    const honest = chain();
    honest.turn();
    receipt(repo, "anchor", honest.turn(undefined, "Again", 1));
    const tip = tipOf(repo);
    const rewritten = chain({ key: honest.key });
    for (let turns = 0; turns < 3; turns++) rewritten.turn();
    for (const [file, cause] of [
      [rewritten.file, "are not the ones"],
      [cut(honest.file, 6), "cut or out of date"],
    ]) {
      const text = read(file);
      expect(receipt(repo, "anchor", file)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
      expect([tipOf(repo), read(file)]).toEqual([tip, text]);
    }
  });

  it.each([
    ["wrong-hash at line 2", (file) => writeFileSync(file, read(file).replace("Run the", "Ran the"))],
    ["torn-line at line 6", (file) => writeFileSync(file, read(file).slice(0, -20))],
    ["unhashed-field at line 1", (file) => writeFileSync(file, read(file).replace("{", '{"extra":1,'))],
    ["unsealed-work", (file) => cut(file, 5)],
    ["empty", (file) => cut(file, 0)],
    ["over 48 MiB", (file) => truncateSync(file, (48 << 20) + 1)],
  ])("refuses a chain that does not hold together: %s", (cause, damage) => {
    const repo = repository();
    const file = chain().turn();
    damage(file);
    expect(receipt(repo, "anchor", file)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(tipOf(repo)).toBe("");
  });

  it("works from a linked worktree, but not while one has the branch checked out", () => {
    const repo = repository();
    const linked = join(scratch(), "linked");
    git(repo, "worktree", "add", "-q", "--detach", linked);
    const { file, turn } = chain();
    expect(receipt(linked, "anchor", turn()).status).toBe(0);
    expect(stored(repo, file)).toBe(read(file));
    git(linked, "checkout", "-q", BRANCH);
    expect(receipt(repo, "anchor", turn()).stderr).toContain(`checked out in ${linked}`);
  });

  it("leaves alone a branch of that name that is something else, or of a later layout", () => {
    const repo = repository();
    const file = chain().turn();
    git(repo, "branch", BRANCH);
    expect(receipt(repo, "anchor", file).stderr).toContain("is not a receipts branch");
    git(repo, "branch", "-f", BRANCH, commit(repo, { "layout.json": '{"tickmark_receipts":2}' }));
    expect(receipt(repo, "anchor", file).stderr).toContain("layout version 2");
    expect(linesOf(file)).toHaveLength(6);
  });

  it("loses nothing when several run at once, and anchors each file once", async () => {
    const repo = repository();
    const files = ["a", "b", "c", "d"].map((agent) => chain({ agent }).turn());
    const runs = await Promise.all([...files, ...files].map((file) => started(repo, "anchor", file)));
    expect(runs).toEqual(runs.map(() => ({ status: 0, stderr: "" })));
    expect(files.map((file) => linesOf(file).length)).toEqual([7, 7, 7, 7]);
    expect(files.map((file) => stored(repo, file))).toEqual(files.map(read));
  });

  it.each([6, 7])("finishes a run that ended between its two commits, with %i events in the file", (events) => {
    const repo = repository();
    const file = chain().turn();
    receipt(repo, "anchor", file);
    const whole = read(file);
    git(repo, "branch", "-f", BRANCH, `${BRANCH}~`);
    receipt(repo, "anchor", cut(file, events));
    expect([read(file), stored(repo, file)]).toEqual([whole, whole]);
  });

  it("takes the live receipt when no file is named, and the session goes on after the anchor", () => {
    const shop = project();
    const rows = [];
    const hook = (event, ...flags) => {
      const common = { session_id: "made-up", cwd: shop.cwd, transcript_path: shop.transcript };
      shop.run(["hook", "--receipts", ...flags], { input: JSON.stringify({ ...common, ...event }) });
    };
    for (const seals of [1, 2]) {
      hook({ hook_event_name: "UserPromptSubmit", prompt: "Go on." }, "--prompt");
      expect(shop.run(["receipt", "anchor"]).stderr).toContain("unsealed-work");
      rows.push(...[user("Go on."), seals === 1 ? shop.fix() : [], say("Done.")].flat());
      shop.record(rows);
      hook({ hook_event_name: "Stop", stop_hook_active: false });
      expect(shop.run(["receipt", "anchor"]).status).toBe(0);
      expect(verified(shop.cwd, "--anchor", "--tree")).toMatchObject({ exit: 0, seals, anchors: seals });
    }
  });

  it("says what is missing", () => {
    const repo = repository();
    expect(receipt(repo, "anchor", "nothing.jsonl").stderr).toBe(
      "tickmark: Cannot anchor nothing.jsonl: no such file.\n",
    );
    expect(receipt(scratch(), "anchor", chain().turn()).stderr).toContain("is not in a git repository");
    expect(receipt(repo, "anchor", chain().turn(), "--push").stderr).toContain("has no remote");
    expect(receipt(repo, "anchor").stderr).toContain("No receipt has been recorded live");
  });
});

describe("receipt anchor --push", () => {
  const team = () => {
    const remote = cloneOf(repository(), "--bare");
    return [remote, cloneOf(remote), cloneOf(remote)];
  };

  it("pushes only when asked, and names the destination", () => {
    const [remote, repo] = team();
    const file = chain().turn();
    receipt(repo, "anchor", file);
    expect(tipOf(remote)).toBe("");
    expect(receipt(repo, "anchor", file, "--push", "other").stderr).toContain('There is no remote "other"');
    expect(receipt(repo, "anchor", file, "--push").stderr).toBe(`Pushing the branch ${BRANCH} to origin: ${remote}\n`);
    expect(tipOf(remote)).toBe(tipOf(repo));
  });

  it("merges what others added, and keeps the longer version of a chain", () => {
    const [remote, ours, theirs] = team();
    const [longerHere, longerThere] = [chain({ agent: "here" }), chain({ agent: "there" })];
    receipt(theirs, "anchor", longerHere.turn(treeOf(ours)));
    receipt(ours, "anchor", longerHere.turn(treeOf(ours)));
    receipt(ours, "anchor", longerThere.turn());
    receipt(theirs, "anchor", longerThere.turn(), "--push");
    const theirTip = tipOf(remote);
    const fresh = chain().turn();
    expect(receipt(ours, "anchor", fresh, "--push").status).toBe(0);
    expect(git(remote, "merge-base", theirTip, BRANCH)).toBe(theirTip);
    for (const file of [longerHere.file, longerThere.file, fresh]) {
      expect(stored(remote, file)).toBe(read(file));
      expect(JSON.parse(git(remote, "show", `${BRANCH}:${folderOf(file)}/anchor.json`)).head).toBe(
        eventsOf(file).at(-1).hash,
      );
    }
    expect(verified(remote, "--at", "main", "--anchor")).toMatchObject({ exit: 0, n_events: 13 });
  });

  it("lets every one of several that push at once through", async () => {
    const [remote, ...clones] = team();
    clones.push(cloneOf(remote));
    const files = clones.map((_, index) => chain({ agent: `agent ${index}` }).turn());
    const runs = await Promise.all(clones.map((repo, index) => started(repo, "anchor", files[index], "--push")));
    expect(runs).toMatchObject(clones.map(() => ({ status: 0 })));
    expect(files.map((file) => stored(remote, file))).toEqual(files.map(read));
  });

  it.each([false, true])("refuses a chain that conflicts with the remote's (anchored here first: %s)", (first) => {
    const [remote, ours, theirs] = team();
    const file = chain().turn(undefined, "Ours");
    if (first) receipt(ours, "anchor", file);
    receipt(theirs, "anchor", chain().turn(undefined, "Theirs"), "--push");
    const [tip, text] = [tipOf(remote), read(file)];
    const { status, stderr } = receipt(ours, "anchor", file, "--push");
    expect(stderr).toContain(first ? "neither continues the other" : "conflicts with the branch");
    expect([status, tipOf(remote), read(file)]).toEqual([2, tip, text]);
  });

  it("passes on why the remote refused", () => {
    const [remote, repo] = team();
    script(join(remote, "hooks/pre-receive"), "echo Closed for the holidays >&2; exit 1");
    const { status, stderr } = receipt(repo, "anchor", chain().turn(), "--push");
    expect([status, stderr]).toEqual([2, expect.stringContaining("Closed for the holidays")]);
  });

  it("keeps a token in the URL out of what it prints", () => {
    const [, repo] = team();
    git(repo, "remote", "set-url", "origin", "https://t0ken@127.0.0.1/shop.git");
    git(repo, "config", "protocol.https.allow", "never");
    const { stderr } = receipt(repo, "anchor", chain().turn(), "--push");
    expect(stderr).toContain("to origin: https://127.0.0.1/shop.git");
    expect(stderr).not.toContain("t0ken");
  });
});
