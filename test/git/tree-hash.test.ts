import { chmodSync, existsSync, lstatSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Git } from "../../src/git/git.ts";
import { workingTreeHash } from "../../src/git/tree-hash.ts";
import { write } from "../graph/project.ts";
import { git } from "../support/command.ts";
import { scratch } from "../support/transcript.ts";

const FILES = { "a.txt": "one\n", "a/b.txt": "two\n", "a-b": "three\n", "d/e/é f": "four\n", ".gitignore": "*.log\n" };

function committed(root = scratch(), ...flags) {
  git(root, "init", ...flags);
  write(root, FILES);
  git(root, "add", "-A");
  git(root, "commit", "-m", "Start");
  return root;
}

const stamps = (root) =>
  readdirSync(join(root, ".git"), { recursive: true }).map((path) => {
    const { size, mtimeMs } = lstatSync(join(root, ".git", path));
    // Whenever git reads a split or a sparse index, it renews the times of what that refers to.
    const renewed = path.startsWith(existsSync(join(root, ".git/info/sparse-checkout")) ? "objects" : "sharedindex");
    return renewed ? [path, size] : [path, size, mtimeMs];
  });

function expectAsGit(root) {
  const before = stamps(root);
  const hashed = workingTreeHash(new Git(root));
  expect(stamps(root)).toEqual(before);
  git(root, "add", "-A");
  expect(hashed.tree).toBe(git(root, "write-tree"));
  return hashed;
}

function replace(root, path, make) {
  rmSync(join(root, path), { recursive: true });
  make(join(root, path));
}

describe("the working tree's hash is git's own, and leaves the repository alone", () => {
  it.each(
    Object.entries({
      "no change": () => {},
      "an edit of the same size, at once": (root) => write(root, { "a.txt": "uno\n" }),
      "new and ignored files": (root) => write(root, { "x/y/new": "", "run.log": "noise" }),
      "a deleted folder": (root) => rmSync(join(root, "d"), { recursive: true }),
      "a new mode": (root) => chmodSync(join(root, "a-b"), 0o755),
      "a folder that became a link": (root) => replace(root, "a", (path) => symlinkSync("d", path)),
      "a folder that became a file": (root) => replace(root, "d", (path) => writeFileSync(path, "")),
      "a file that became a folder": (root) => replace(root, "a-b", (path) => write(path, { c: "" })),
      "a name that is not UTF-8": (root) => writeFileSync(Buffer.from(`${root}/caf\xe9`, "latin1"), ""),
      "line ends that git converts": (root) => write(root, { ".gitattributes": "* text=auto\n", dos: "a\r\nb\r\n" }),
      "a repository inside": (root) => {
        write(root, { "sub/x": "" });
        committed(join(root, "sub"));
      },
      "an intent to add": (root) => {
        write(root, { later: "soon\n" });
        git(root, "add", "-N", "later");
      },
      "a split index": (root) => {
        git(root, "config", "core.splitIndex", "true");
        git(root, "update-index", "--split-index");
        write(root, { n: "", o: "", p: "" });
      },
      "a sparse checkout": (root) => {
        git(root, "sparse-checkout", "set", "--sparse-index", "a");
        write(root, { "a/c": "" });
      },
      "a conflict": (root) => {
        for (const start of [[], ["HEAD~"]]) {
          git(root, "checkout", "-b", `side${start.length}`, ...start);
          write(root, { "a.txt": `${start.length}\n` });
          git(root, "commit", "-am", "Change");
        }
        expect(() => git(root, "merge", "side0")).toThrow();
      },
    }),
  )("%s", (_, change) => {
    const root = committed();
    change(root);
    expectAsGit(root);
  });

  it("under SHA-256, and before the first commit", () => {
    const root = scratch();
    git(root, "init", "--object-format=sha256");
    write(root, { first: "1\n" });
    const { commit, changes } = expectAsGit(root);
    expect([commit, [...changes]]).toEqual([undefined, [["first", git(root, "hash-object", "first")]]]);
  });
});

it("lists what differs from HEAD, and not what was only touched", () => {
  const root = committed();
  write(root, { "d/e/é f": "five\n" });
  rmSync(join(root, "a-b"));
  utimesSync(join(root, "a.txt"), 1, 1);
  expect(Object.fromEntries(workingTreeHash(new Git(root)).changes)).toEqual({
    "a-b": null,
    "d/e/é f": git(root, "hash-object", "d/e/é f"),
  });
});

it("runs nothing from the settings of the repository or its submodules, and names what a filter would change", () => {
  const root = committed();
  write(root, { "sub/x": "" });
  committed(join(root, "sub"));
  git(root, "add", "-A");
  const mark = join(scratch(), "ran");
  for (const folder of [root, join(root, "sub")]) {
    write(folder, { ".gitattributes": "*.txt filter=big\n", "a.txt": "uno\n" });
    write(folder, { ".git/hooks/post-index-change": `#!/bin/sh\ntouch ${mark}\n` });
    chmodSync(join(folder, ".git/hooks/post-index-change"), 0o755);
    for (const key of ["filter.big.clean", "core.fsmonitor"]) git(folder, "config", key, `touch ${mark}; cat`);
  }
  expect(workingTreeHash(new Git(root)).unfiltered).toEqual(["a.txt"]);
  expect(existsSync(mark)).toBe(false);
});

it("refuses a folder outside git", () => {
  expect(() => workingTreeHash(new Git(scratch()))).toThrow(/is not a git working tree/);
});
