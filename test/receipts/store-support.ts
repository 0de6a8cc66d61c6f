import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { signingKey } from "../../src/receipts/write/key.ts";
import { openReceipt } from "../../src/receipts/write/writer.ts";
import { BIN, git, tickmark } from "../support/command.ts";
import { saved, scratch } from "../support/transcript.ts";

export const BRANCH = "tickmark-receipts";
export const read = (file) => readFileSync(file, "utf8");
export const linesOf = (file) => read(file).split(/(?<=\n)/);
export const eventsOf = (file) => linesOf(file).map((line) => JSON.parse(line));
export const treeOf = (repo, revision = "HEAD") => git(repo, "rev-parse", `${revision}^{tree}`);
export const tipOf = (repo) => git(repo, "for-each-ref", "--format=%(objectname)", `refs/heads/${BRANCH}`);
export const newKey = () => signingKey(join(scratch(), "key.pem"));

export function commit(repo, files) {
  for (const [name, text] of Object.entries(files)) saved(text, name, repo);
  git(repo, "add", "-A");
  git(repo, "commit", "-qm", "Change");
  return git(repo, "rev-parse", "HEAD");
}

export function repository(files = { "cart.py": "total = 1\n" }, ...options) {
  const repo = scratch();
  git(repo, "init", "-q", ...options);
  commit(repo, files);
  return repo;
}

export function cloneOf(source, ...options) {
  const repo = scratch();
  git(repo, "clone", "-q", ...options, source, ".");
  return repo;
}

/** A sealed chain, and a way to add turns to it. Chains of the same agent and key start with the same event. */
export function chain({ agent = "test/1", key = newKey() } = {}) {
  const file = join(scratch(), "receipt.jsonl");
  const turn = (tree = undefined, intent = "Run the tests", status = 0) => {
    openReceipt(file, { agent, key }).batch((batch) => {
      const ts = batch.last?.ts ?? 1_767_225_600_000;
      const claim_seq = batch.claim({ action: "run", intent }, ts).seq;
      batch.externalAction(
        { claim_seq, venue: "subprocess", request: { command: "pytest" }, response: { status } },
        ts,
      );
      if (status) batch.error({ claim_seq, error_type: "exit", message: "pytest failed" }, ts);
      else batch.verified({ claim_seq, match: { kind: "command", command: "pytest", status } }, ts);
      batch.reconciliation({ unit: "claims", matched: 1, unmatched: 0, errors: 0 }, ts);
      batch.seal(tree ? { git: { tree } } : {}, ts);
    });
    return file;
  };
  return { file, key, turn };
}

export function cut(file, events) {
  writeFileSync(file, linesOf(file).slice(0, events).join(""));
  return file;
}

export const receipt = (repo, ...args) => tickmark(["receipt", ...args], { cwd: repo });

export function verified(repo, ...args) {
  const { status, stdout, stderr } = receipt(repo, "verify", "--json", ...args);
  if (status === 2) throw new Error(stderr);
  const result = JSON.parse(stdout);
  return { ...result, exit: status, codes: [...new Set(result.findings.map(({ code }) => code))] };
}

/** Runs the command without blocking, and gives its exit code and what it wrote to stderr. */
export function started(repo, ...args) {
  const options = { cwd: repo, env: { PATH: process.env.PATH, HOME: scratch() } };
  const child = spawn(process.execPath, [BIN, "receipt", ...args], options);
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  return new Promise((resolve) => child.on("close", (status) => resolve({ status, stderr })));
}
