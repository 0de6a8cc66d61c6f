// Builds real git repositories that hold made-up Entire checkpoints.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../../src/git/git.ts";
import { saved, scratch } from "./transcript.ts";

export const BRANCH = "refs/heads/entire/checkpoints/v1";

const sha256 = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
const within = (prefix, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [prefix + path, text]));

/**
 * const repo = entireRepository();
 * repo.commit("Start", { "cart.py": "…" });
 * repo.checkpoint(id, [{ transcript: session(…), files_touched: ["cart.py"] }]);
 * repo.commit("Add the discount", { "cart.py": "…" }, id);
 */
export function entireRepository(directory = scratch()) {
  let clock = Date.UTC(2026, 0, 5, 9) / 1000;
  const run = (args, input = undefined) => {
    const date = `${clock} +0000`;
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
    return execFileSync("git", [...identity, ...args], { cwd: directory, env, input, stdio: "pipe" })
      .toString()
      .trim();
  };
  run(["init", "--quiet", "--initial-branch=main"]);

  /** Adds files to a ref without touching the working tree. */
  function store(ref, files) {
    const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const entries = Object.entries(files).filter(([, text]) => text !== undefined);
    const texts = [...new Set(entries.map(([, text]) => text))];
    const parent = run(["for-each-ref", "--format=%(objectname)", ref]);
    const script = [
      ...texts.map((text, index) => `blob\nmark :${index + 1}\n${data(text)}`),
      `commit ${ref}\ncommitter Dev <dev@example.com> ${clock} +0000\n${data("Checkpoint")}`,
      parent ? `from ${parent}\n` : "",
      ...entries.map(([path, text]) => `M 100644 :${texts.indexOf(text) + 1} ${path}\n`),
    ];
    run(["fast-import", "--quiet"], script.join(""));
  }

  return {
    directory,
    git: new Git(directory),
    run,
    store,

    /** Commits the files (`null` deletes one), with a trailer for each checkpoint id, and gives the commit's id. */
    commit(subject, files = {}, ...ids) {
      for (const [path, text] of Object.entries(files)) {
        if (text === null) rmSync(join(directory, path));
        else saved(text, path, directory);
      }
      clock += 60;
      run(["add", "--all"]);
      const trailers = ids.map((id) => `Entire-Checkpoint: ${id}\n`).join("");
      run(["commit", "--quiet", "--allow-empty", "--file=-"], `${subject}\n\n${trailers}`);
      return run(["rev-parse", "HEAD"]);
    },

    /**
     * Stores a checkpoint in "branch", "refs" or "v2". A session has a `transcript`, other `files` of its folder, and
     * any fields of its metadata. `files` adds to or replaces what is below the checkpoint's root.
     */
    checkpoint(id, sessions, { kind = "branch", files = {} } = {}) {
      clock += 60;
      const prefix = kind === "refs" ? "" : `${id.slice(0, 2)}/${id.slice(2)}/`;
      const listed = sessions.map((_, index) => ({ metadata: `/${prefix}${index}/metadata.json` }));
      const kept = { "metadata.json": JSON.stringify({ checkpoint_id: id, sessions: listed }) };
      const raw = {};
      for (const [index, { transcript, files: own = {}, ...metadata }] of sessions.entries()) {
        const defaults = { session_id: "made-up", agent: "Claude Code", created_at: new Date(clock * 1000) };
        const hash = transcript && sha256(transcript);
        const native = kind === "v2" ? {} : { "full.jsonl": transcript, "content_hash.txt": hash };
        const described = { "metadata.json": JSON.stringify({ ...defaults, ...metadata }) };
        Object.assign(kept, within(`${index}/`, { ...described, ...native, ...own }));
        Object.assign(raw, within(`${index}/`, { raw_transcript: transcript, "raw_transcript_hash.txt": hash }));
      }
      const refs = { refs: `refs/entire/checkpoints/${id.slice(-2)}/${id}`, v2: "refs/entire/checkpoints/v2/main" };
      store(refs[kind] ?? BRANCH, within(prefix, { ...kept, ...files }));
      if (kind === "v2") store("refs/entire/checkpoints/v2/full/current", within(prefix, raw));
    },
  };
}
