import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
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
