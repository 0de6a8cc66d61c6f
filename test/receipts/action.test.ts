// Runs the Action's own step against real repositories, laid out as actions/checkout leaves them.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { git } from "../support/command.ts";
import { saved, scratch } from "../support/transcript.ts";
import { chain, cloneOf, commit, newKey, read, receipt, repository, treeOf } from "./store-support.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const STEP = [...read(join(ROOT, "action.yml")).matchAll(/^ +run: (.+)$/gm)].at(-1)[1];
const TEST = "def test_total():\n    assert total() == 1\n";
const SKIPPED = { "tests/test_cart.py": `import pytest\n\n@pytest.mark.skip\n${TEST}` };
const RULE_OFF = { ".tickmark.json": '{"rules": {"test-skipped": "off"}}' };
const ODD_BRANCH = "$(>injected);`>injected`";

/** A pull request whose base has moved on, so that the merge commit's tree is not the head's. */
function pullRequest(changes, { fork = false, atBase = {} } = {}) {
  const server = scratch();
  const [upstream, forked] = ["shop/cart", "ada/cart"].map((name) => join(server, name));
  const maintainer = repository({ "cart.py": "total = 1\n", "tests/test_cart.py": TEST, ...atBase });
  for (const bare of [upstream, forked]) git(server, "clone", "-q", "--bare", maintainer, bare);
  const author = cloneOf(fork ? forked : upstream);
  commit(author, changes);
  const head = commit(author, { "notes.txt": "More\n" });
  const base = commit(maintainer, { "README.md": "Cart\n" });
  git(maintainer, "pull", "-q", "--no-rebase", "--no-edit", author, "main");
  git(
    maintainer,
    "push",
    "-q",
    upstream,
    `${base}:refs/heads/main`,
    `${head}:refs/pull/1/head`,
    "HEAD:refs/pull/1/merge",
  );
  const pull_request = {
    title: "::error::$(touch injected)",
    base: { sha: base, ref: "main", repo: { full_name: "shop/cart" } },
    head: { sha: head, ref: ODD_BRANCH, repo: { full_name: fork ? "ada/cart" : "shop/cart" } },
  };
  const job = (inputs = {}, event = { pull_request }) => {
    const [workspace, temp] = [scratch(), scratch()];
    git(workspace, "init", "-q");
    git(workspace, "remote", "add", "origin", `file://${upstream}`);
    git(workspace, "fetch", "-q", "--depth=1", "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge");
    git(workspace, "checkout", "-q", "pull/1/merge");
    const env = {
      PATH: process.env.PATH,
      HOME: temp,
      RUNNER_TEMP: temp,
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_WORKSPACE: workspace,
      GITHUB_SERVER_URL: `file://${server}`,
      GITHUB_HEAD_REF: ODD_BRANCH,
      GITHUB_EVENT_NAME: event.pull_request ? "pull_request" : "push",
      GITHUB_EVENT_PATH: saved(JSON.stringify(event), "event.json", temp),
      GITHUB_STEP_SUMMARY: saved("", "summary.md", temp),
      GITHUB_OUTPUT: saved("", "output", temp),
      ...inputs,
    };
    const { status, stdout, stderr } = spawnSync("bash", ["-c", STEP], { cwd: workspace, env, encoding: "utf8" });
    expect(stdout + stderr).toMatch(/^tickmark: diff \w+, receipt \w+\. The job summary has the details\.\n$/);
    expect(git(workspace, "status", "--porcelain")).toBe("");
    expect(readdirSync(temp).sort()).toEqual(["event.json", "output", "summary.md"]);
    const outputs = Object.fromEntries(
      read(env.GITHUB_OUTPUT)
        .trim()
        .split("\n")
        .map((line) => line.split("=")),
    );
    return { status, ...outputs, summary: read(env.GITHUB_STEP_SUMMARY) };
  };
  return { author, maintainer, forked, job };
}

const saying = (text) => expect.stringContaining(text);

describe("the Action", () => {
  it.each([false, true])("verifies the receipt for the head's tree, from a shallow checkout (fork: %s)", (fork) => {
    const { author, maintainer, job } = pullRequest({ "cart.py": "total = 2\n" }, { fork });
    expect(treeOf(maintainer)).not.toBe(treeOf(author));
    const { key, turn } = chain();
    receipt(author, "anchor", turn(treeOf(author)), "--push");
    const trusted = job({ INPUT_TRUSTED_KEY: `${key.publicKey}\n`, INPUT_REQUIRE_RECEIPT: "true" });
    expect(trusted).toMatchObject({ status: 0, diff: "passed", receipt: "passed", summary: saying("the trusted key") });
    expect(job()).toMatchObject({ status: 0, summary: saying("anyone could have made this receipt") });
    expect(job({ INPUT_TRUSTED_KEY: newKey().publicKey })).toMatchObject({
      status: 1,
      receipt: "failed",
      summary: saying("**untrusted-key**"),
    });
  });

  it("fails for a missing receipt only if told to, and one for an earlier commit is missing", () => {
    const { author, job } = pullRequest({ "cart.py": "total = 2\n" });
    receipt(author, "anchor", chain().turn(treeOf(author, "HEAD~")), "--push");
    expect(job()).toMatchObject({ status: 0, receipt: "missing", summary: saying(treeOf(author)) });
    expect(job({ INPUT_REQUIRE_RECEIPT: "true" })).toMatchObject({ status: 1, receipt: "missing" });
  });

  it("judges a pull request by the base's settings, not by its own", () => {
    const result = pullRequest({ ...SKIPPED, ...RULE_OFF }).job();
    expect(result).toMatchObject({ status: 1, diff: "failed", summary: saying("**warning** (test-skipped)") });
    expect(result.summary).toContain("The base's settings were used");
    expect(pullRequest(SKIPPED, { atBase: RULE_OFF }).job()).toMatchObject({ status: 0, diff: "passed" });
  });

  it("does not call a receipt missing when it could not look", () => {
    const { forked, job } = pullRequest({ "cart.py": "total = 2\n" }, { fork: true });
    rmSync(forked, { recursive: true });
    expect(job()).toMatchObject({ status: 2, diff: "passed", receipt: "error", summary: saying("git could not read") });
  });

  it("refuses bad inputs and other events, in the summary", () => {
    const { job } = pullRequest({ "key.txt": newKey().publicKey });
    expect(job({ INPUT_TRUSTED_KEY: "key.txt" })).toMatchObject({ status: 2, summary: saying("trusted-key must be") });
    expect(job({ INPUT_REQUIRE_RECEIPT: "yes" })).toMatchObject({ status: 2, summary: saying("true or false") });
    expect(job({}, { ref: "refs/heads/main" })).toMatchObject({
      status: 2,
      summary: saying("describes no pull request"),
    });
    const side = { sha: "--upload-pack=touch injected" };
    expect(job({}, { pull_request: { base: side, head: side } }).status).toBe(2);
  });

  it("puts no expression in a script", () => {
    expect(read(join(ROOT, "action.yml"))).not.toMatch(/run:.*(?:\$\{\{|[|>]$)/m);
  });
});
