import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildGraph } from "../../src/code/graph/build.ts";
import { workingTree } from "../../src/git/working-tree.ts";
import { git } from "../support/command.ts";
import { scratch } from "../support/transcript.ts";

export function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export function commit(root, files) {
  git(write(root, files), "add", "-A");
  git(root, "commit", "-m", "change");
  return root;
}

export function repository(files) {
  const root = scratch();
  git(root, "init");
  return commit(root, files);
}

export const graphOf = (files, options = {}) => buildGraph(workingTree(write(scratch(), files)), options);

/** An edge as one line. A tilde marks a match by name only. */
export const described = ({ from, kind, to, path, resolution }) =>
  `${from?.qualifiedName ?? path} ${kind} ${to.qualifiedName}${resolution === "resolved" ? "" : " ~"}`;
