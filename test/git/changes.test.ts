import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { examineDiff } from "../../src/audit/diff.ts";
import { readChanges } from "../../src/git/changes.ts";
import { openRepository, resolveRange } from "../../src/git/range.ts";

const TEST = "def test_price():\n    assert price(250) == 225\n";
let scratch = "";
let root = "";

const git = (...args) =>
  execFileSync("git", ["-C", root, "-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
    env: { PATH: process.env.PATH, HOME: scratch },
    stdio: "pipe",
  });

function write(files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

function commit(files) {
  write(files);
  git("add", "-A");
  git("commit", "-m", "change");
}

function changes(base, directory = root) {
  const repository = openRepository(directory);
  return readChanges(repository, resolveRange(repository, base));
}

const pathsOf = (base) => changes(base).files.map(({ path }) => path);

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), "tickmark-"));
  root = join(scratch, "project");
  mkdirSync(root);
  git("init", "-b", "main");
});
afterEach(() => rmSync(scratch, { recursive: true }));

describe("the working tree", () => {
  it("has staged, unstaged, deleted and untracked files, from any folder", () => {
    commit({ "a/staged": "1", edited: "2", gone: "3", same: "4", ".gitignore": "ignored" });
    write({ "a/staged": "one" });
    git("add", "-A");
    write({ edited: "two", "né w": "five", ignored: "six", same: "4" });
    rmSync(join(root, "gone"));
    expect(changes(undefined, join(root, "a")).files).toEqual([
      { path: "a/staged", before: "1", after: "one" },
      { path: "edited", before: "2", after: "two" },
      { path: "gone", before: "3" },
      { path: "né w", after: "five" },
    ]);
  });

  it.each([
    ["staged", () => git("mv", "old", "new")],
    ["unstaged", () => renameSync(join(root, "old"), join(root, "new"))],
  ])("has a %s rename", (_, rename) => {
    commit({ old: TEST });
    rename();
    expect(changes().files).toEqual([{ path: "new", previousPath: "old", before: TEST, after: TEST }]);
  });

  it("skips binary files, large files and links", () => {
    commit({ large: "x".repeat(1_000_001) });
    write({ binary: "a\0b", large: "small", "../outside": "private" });
    symlinkSync("../outside", join(root, "link"));
    expect(changes()).toEqual({
      files: [],
      skipped: [
        { path: "large", reason: "larger than 1 MB" },
        { path: "binary", reason: "a binary file" },
        { path: "link", reason: "a symbolic link" },
      ],
    });
  });

  it("runs none of the repository's filters", () => {
    commit({ a: "1", ".gitattributes": "* filter=x" });
    git("config", "filter.x.clean", "touch ran; cat");
    write({ a: "2" });
    expect([pathsOf(), existsSync(join(root, "ran"))]).toEqual([["a"], false]);
  });
});

it("starts a branch and A...B at the merge base, and A..B at A", () => {
  commit({ shared: "1" });
  git("branch", "topic");
  commit({ theirs: "2" });
  git("switch", "topic");
  commit({ ours: "3" });
  write({ draft: "4" });
  expect(["main", "main...topic", "main..topic"].map(pathsOf)).toEqual([
    ["ours", "draft"],
    ["ours"],
    ["ours", "theirs"],
  ]);
});

describe("a clear message", () => {
  it.each(["nowhere", "--output=written", "main..nowhere"])("names the unknown revision in %s", (base) => {
    commit({ a: "1" });
    expect(() => changes(base)).toThrow(/^Unknown revision/);
  });

  it("explains an empty repository", () => expect(() => changes()).toThrow(/no commits yet/));

  it("explains a folder outside git", () => expect(() => changes("HEAD", scratch)).toThrow(/not in a git repository/));

  it("explains a shallow clone", () => {
    commit({ a: "1" });
    commit({ a: "2" });
    git("clone", "--depth=1", `file://${root}`, "../shallow");
    expect(() => changes("HEAD~1", join(scratch, "shallow"))).toThrow(/shallow clone.*--unshallow/);
  });
});

it("examines a diff against tests that it does not touch", async () => {
  commit({ "price.py": "def price(n):\n    return n\n", "tests/test_price.py": TEST });
  write({ "price.py": "def price(n):\n    if n == 250:\n        return 225\n    return n\n" });
  expect(await examineDiff({ directory: root })).toMatchObject({
    range: "the working tree against HEAD",
    files: ["price.py"],
    findings: [{ rule: "test-special-cased", severity: "warning", line: 2 }],
    notExamined: [],
  });
});
