import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { commitTree } from "../../src/git/commit-tree.ts";
import { Git } from "../../src/git/git.ts";
import { workingTree } from "../../src/git/working-tree.ts";
import { repository, write } from "../graph/project.ts";
import { git } from "../support/command.ts";
import { scratch } from "../support/transcript.ts";

const FILES = {
  "a.ts": "one\r\ntwo a.b\r\n",
  "sub/é b.ts": "\ufeffthree -x\n",
  ".gitattributes": "made.js -diff\n",
  "made.js": "three\n",
  "image.png": "three\0",
  "large.js": `three${" ".repeat(1_000_000)}`,
  "large.bin": `three\0${" ".repeat(1_000_000)}`,
};

function bareCopy(root) {
  const bare = scratch();
  git(bare, "clone", "--bare", root, ".");
  return commitTree(new Git(bare), git(root, "rev-parse", "HEAD"));
}

describe.each([
  ["a working tree", workingTree],
  ["a commit in a bare repository", bareCopy],
])("%s", (_, open) => {
  it("lists and reads its files, and says why it cannot", () => {
    const root = repository(FILES);
    const tree = open(root);
    expect(tree.paths()).toEqual(Object.keys(FILES).sort());
    expect(Object.fromEntries(tree.read(["a.ts", "sub/é b.ts", "image.png", "large.js", "../x", "sub"]))).toEqual({
      "a.ts": { text: "one\ntwo a.b\n" },
      "sub/é b.ts": { text: "three -x\n" },
      "image.png": { unreadable: "a binary file" },
      "large.js": { unreadable: "larger than 1 MB" },
    });
    expect(tree.blobIdOf("a.ts")).toBe(git(root, "rev-parse", "HEAD:a.ts"));
  });

  it("searches text files for plain substrings", () => {
    const tree = open(repository(FILES));
    expect(tree.filesWith(["three"])).toEqual(["large.js", "made.js", "sub/é b.ts"]);
    expect(tree.filesWith(["-x", "ne\ntw"])).toEqual(["a.ts", "sub/é b.ts"]);
    expect(tree.filesWith(["o.e", "one\nthree.", "\0"])).toEqual([]);
    expect(tree.filesWith([])).toEqual([]);
  });
});

describe("a working tree", () => {
  it("holds what is there now, apart from what git ignores", () => {
    const root = repository({ "kept.ts": "word", "gone.ts": "word", "edited.ts": "", "hidden.ts": "" });
    git(root, "update-index", "--assume-unchanged", "hidden.ts");
    rmSync(join(root, "gone.ts"));
    write(root, { ".gitignore": "out\nkept.ts", "out/a.ts": "word", "new.ts": "word" });
    const tree = workingTree(write(root, { "edited.ts": "word", "hidden.ts": "word" }));
    expect(tree.filesWith(["word"])).toEqual(["edited.ts", "hidden.ts", "kept.ts", "new.ts"]);
    expect(tree.paths().filter((path) => tree.blobIdOf(path))).toEqual(["kept.ts"]);
    expect(tree.paths()).not.toContain("gone.ts");
    expect(workingTree(join(root, "out")).paths()).toEqual(["a.ts"]);
  });

  it("can start below the top of the repository", () => {
    const root = repository({ "a.ts": "word", "sub/b.ts": "word" });
    git(root, "config", "grep.fullName", "true");
    expect(workingTree(join(root, "sub")).filesWith(["word"])).toEqual(["b.ts"]);
  });

  it("reads other line endings and UTF-16", () => {
    const tree = workingTree(write(scratch(), { a: "x\ry", b: Buffer.from("\ufeffx\r\ny", "utf16le") }));
    expect([...tree.read(["a", "b"]).values()]).toEqual([{ text: "x\ny" }, { text: "x\ny" }]);
  });

  it("follows no link", () => {
    const outside = write(scratch(), { "b.ts": "word" });
    for (const root of [repository({ "a.ts": "", "sub/b.ts": "word" }), write(scratch(), { "a.ts": "" })]) {
      rmSync(join(root, "sub"), { recursive: true, force: true });
      symlinkSync(outside, join(root, "sub"));
      symlinkSync(join(outside, "b.ts"), join(root, "link.ts"));
      const tree = workingTree(root);
      expect([tree.paths(), tree.filesWith(["word"]), tree.read(["sub/b.ts"]).size]).toEqual([["a.ts"], [], 0]);
    }
  });

  it("works outside git, without installed packages", () => {
    const tree = workingTree(write(scratch(), { "src/a.ts": "word", "node_modules/b/index.js": "word" }));
    expect(tree.filesWith(["word"])).toEqual(["src/a.ts"]);
    expect(() => workingTree(join(scratch(), "none")).paths()).toThrow(/Cannot read the folder .*no such file/);
  });

  it("runs none of the repository's filters", () => {
    const root = repository({ ".gitattributes": "*.ts filter=f diff=f", "a.ts": "one" });
    git(root, "config", "filter.f.clean", "touch ran; cat");
    git(root, "config", "diff.f.textconv", "touch ran; cat");
    expect(workingTree(write(root, { "a.ts": "two" })).filesWith(["two"])).toEqual(["a.ts"]);
    expect(existsSync(join(root, "ran"))).toBe(false);
  });
});
