import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { openCheckpoint } from "../../src/clients/entire/checkpoint.ts";
import { readSession } from "../../src/clients/read-session.ts";
import { Git } from "../../src/git/git.ts";
import { BRANCH, entireRepository } from "../support/entire.ts";
import { bash, create, jsonl, ROOT, saved, say, scratch, session, tool, user } from "../support/transcript.ts";
import { jsonLines } from "./events.ts";

const [A, B, C] = ["a1b2c3d4e5f6", "a1b2ffffffff", "0c0c0c0c0c0c"];
const ULID = "01K7ZJ3V5XW8Q2M4N6P9R0S1T2";
const TRANSCRIPT = session(create("cart.py", "total = 1"), bash("pytest", "1 passed"), say("Done."));
const NORMALISED = jsonLines([{ v: 1, agent: "kiro", type: "user", content: [{ text: "Normalised." }] }]);

function streamed(checkpoint) {
  const [events, unread] = [[], []];
  const sink = { event: (each) => events.push(each), unread: (each) => unread.push(each), wantsRead: () => true };
  return { client: checkpoint.stream(sink).client.id, events, unread };
}
const eventsIn = (checkpoint, ...types) => streamed(checkpoint).events.filter(({ type }) => types.includes(type));
const prompts = (checkpoint) => eventsIn(checkpoint, "prompt").map(({ text }) => text);
const asking = (text, more = {}) => ({ transcript: jsonl([user(text)]), ...more });

function holding(sessions, options = {}, id = A) {
  const repo = entireRepository();
  const base = repo.commit("Start");
  repo.checkpoint(id, sessions, options);
  const commit = repo.commit("Fix the total", { "cart.py": "total = 1" }, id);
  return { ...repo, base, head: commit, open: (name = id, index) => openCheckpoint(repo.git, name, index) };
}

describe("stores", () => {
  it.each([
    ["branch", A],
    ["refs", A],
    ["refs", ULID],
    ["v2", A],
  ])("reads %s %s by id, prefix and revision, and writes nothing", (kind, id) => {
    const stored = { transcript: TRANSCRIPT, files_touched: ["cart.py"], checkpoint_transcript_start: 2 };
    const repo = holding([stored], { kind }, id);
    const listing = () => readdirSync(repo.directory, { recursive: true }).sort();
    const before = listing();
    for (const name of [id, id.slice(0, 8).toLowerCase(), "HEAD", ":/Fix the"]) {
      const checkpoint = repo.open(name);
      expect(checkpoint).toMatchObject({
        id,
        commit: repo.head,
        base: repo.base,
        root: ROOT,
        redacted: 0,
        warnings: [],
      });
      expect(checkpoint.sessions).toMatchObject([
        { agent: "Claude Code", id: "made-up", filesTouched: ["cart.py"], startLine: 3 },
      ]);
      expect(streamed(checkpoint)).toEqual(readSession(saved(TRANSCRIPT)));
    }
    expect(listing()).toEqual(before);
  });

  it("prefers a checkpoint's own ref to the branch", () => {
    const repo = holding([asking("Branch")]);
    repo.checkpoint(A, [asking("Ref")], { kind: "refs" });
    expect(prompts(repo.open())).toEqual(["Ref"]);
  });

  it("reads a clone's remote-tracking branch, and its advice fetches the rest", () => {
    const repo = holding([asking("Branch")]);
    repo.checkpoint(ULID, [asking("Ref")], { kind: "refs" });
    const clone = scratch();
    repo.run(["clone", "--quiet", ".", clone]);
    expect(prompts(openCheckpoint(new Git(clone), A))).toEqual(["Branch"]);
    let advice = "";
    try {
      openCheckpoint(new Git(clone), ULID);
    } catch ({ message }) {
      advice = message.split("\n").at(-1);
    }
    repo.run(["-C", clone, ...advice.replaceAll('"', "").trim().split(" ").slice(1)]);
    expect(prompts(openCheckpoint(new Git(clone), ULID))).toEqual(["Ref"]);
  });

  it("never reads a temporary branch", () => {
    const repo = entireRepository();
    repo.commit("Start");
    repo.checkpoint(A, [asking("Stored")]);
    repo.run(["switch", "--quiet", "--create", "entire/1234abc-e3b0c4"]);
    repo.commit("In progress", {}, A);
    repo.run(["switch", "--quiet", "main"]);
    expect(openCheckpoint(repo.git, A)).toMatchObject({
      commit: undefined,
      base: undefined,
      warnings: [`No commit in this clone carries the trailer of checkpoint ${A}.`],
    });
    expect(() => openCheckpoint(repo.git, "entire/1234abc-e3b0c4~0")).toThrow("temporary branches");
  });
});

describe("commits", () => {
  function squashed() {
    const repo = entireRepository();
    const start = repo.commit("Start");
    repo.run(["switch", "--quiet", "--create", "work"]);
    const [first, other, second] = [
      [A, asking("First")],
      [C, asking("Other", { session_id: "other" })],
      [B, asking("Second")],
    ].map(([id, stored]) => {
      repo.checkpoint(id, [stored]);
      return repo.commit(`Work on ${id}`, {}, id);
    });
    repo.run(["switch", "--quiet", "main"]);
    const body = [B, C, A, "ffffffffffff"].map((id) => `    Work\n\n    Entire-Checkpoint: ${id}\n`).join("\n");
    return { ...repo, start, first, other, second, squash: repo.commit(`All of it (#7)\n\n${body}\nThe end.`) };
  }

  it("takes the original before a squash, and starts from before the session's first commit", () => {
    const { git, start, first, other, second } = squashed();
    expect(openCheckpoint(git, B)).toMatchObject({ commit: second, base: start, warnings: [] });
    expect(openCheckpoint(git, C)).toMatchObject({ commit: other, base: first });
  });

  it("warns when only the squash is left", () => {
    const { git, run, squash } = squashed();
    run(["branch", "-D", "work"]);
    expect(openCheckpoint(git, A)).toMatchObject({ commit: squash, warnings: [expect.stringContaining("squash")] });
  });

  it("gives a squash the latest transcript of each session", () => {
    const { git, squash, start } = squashed();
    const checkpoint = openCheckpoint(git, "main");
    expect(checkpoint).toMatchObject({ id: B, commit: squash, base: start, sessionIndex: 1 });
    expect(checkpoint.warnings).toEqual(["This clone lacks the commit's checkpoint ffffffffffff."]);
    expect(prompts(checkpoint)).toEqual(["Second"]);
    expect(prompts(openCheckpoint(git, "main", 0))).toEqual(["Other"]);
  });

  it("takes the last of a series that shares a checkpoint, and not a later copy", () => {
    const repo = holding([asking("Fix it")]);
    const last = repo.commit("The rest", {}, A);
    repo.run(["switch", "--quiet", "--create", "rebased", repo.base]);
    repo.commit("A copy", {}, A);
    expect(repo.open()).toMatchObject({ commit: last, base: repo.base });
  });
});

describe("transcripts", () => {
  it("reads the last session that has one, unless another is named", () => {
    const repo = holding([asking("One"), asking("Two"), { agent: "Codex" }]);
    expect(repo.open().warnings).toEqual(["The last session has no transcript, so an earlier one was read."]);
    expect([prompts(repo.open()), prompts(repo.open(A, 0))]).toEqual([["Two"], ["One"]]);
    expect(() => repo.open(A, 2)).toThrow("Entire stored no transcript for session 2.");
    expect(() => repo.open(A, 3)).toThrow(
      `There is no session 3. ${A} has 3 sessions: 0 (Claude Code), 1 (Claude Code) and 2 (Codex).`,
    );
  });

  it("reads the first layout, and the legacy names", () => {
    const files = { "full.log": TRANSCRIPT, "metadata.json": '{"session_id":"old","transcript_lines_at_start":4}' };
    const checkpoint = holding([], { files }).open();
    expect(checkpoint.session).toMatchObject({ id: "old", startLine: 5 });
    expect(prompts(checkpoint)).toEqual(["Fix the total."]);
  });

  it("joins chunks by number, and checks the hash of the whole", () => {
    const transcript = jsonl(Array.from({ length: 12 }, (_, index) => user(`Step ${index}`))).trim();
    const name = (index) => (index ? `full.jsonl.${String(index).padStart(3, "0")}` : "full.jsonl");
    const files = Object.fromEntries(transcript.split("\n").map((line, index) => [name(index), line]));
    const checkpoint = holding([{ transcript, files }]).open();
    expect(checkpoint.warnings).toEqual([]);
    expect(streamed(checkpoint)).toEqual(readSession(saved(transcript)));
    const gap = holding([{ transcript, files: { ...files, "full.jsonl.004": undefined } }]);
    expect(() => gap.open()).toThrow("A part of 0/full.jsonl is missing");
  });

  const messages = ["One", "Two"].map((content) => ({ id: content, type: "user", content }));

  it("merges the chunks of a document", () => {
    const [transcript, rest] = messages.map((message) => JSON.stringify({ messages: [message] }));
    const checkpoint = holding([{ transcript, files: { "full.jsonl.001": rest } }]).open();
    expect([streamed(checkpoint).client, ...prompts(checkpoint)]).toEqual(["gemini-cli", "One", "Two"]);
  });

  it("turns a document's count of messages into a line", () => {
    const transcript = JSON.stringify({ projectHash: "0", messages }, null, 2);
    const checkpoint = holding([{ transcript, checkpoint_transcript_start: 1 }]).open();
    expect([checkpoint.session.startLine, eventsIn(checkpoint, "prompt")[1].at.line]).toEqual([9, 9]);
  });

  it("takes the whole transcript for the share when the recorded start lies past its end", () => {
    expect(holding([asking("Fix it", { checkpoint_transcript_start: 9 })]).open()).toMatchObject({
      session: { startLine: 1 },
      warnings: [expect.stringContaining("after the transcript's end")],
    });
  });

  it("warns of a wrong hash and reads on", () => {
    const checkpoint = holding([asking("Fix it", { files: { "content_hash.txt": "sha256:00" } })]).open();
    expect(checkpoint.warnings).toEqual([`The transcript of checkpoint ${A} does not match its recorded hash.`]);
    expect(prompts(checkpoint)).toEqual(["Fix it"]);
  });

  it.each([
    [undefined, "holds no transcript in the agent's own format"],
    ['{"kind":"unknown"}\n', "is not a transcript"],
  ])("falls back to the normalised transcript from %j", (transcript, cause) => {
    const stored = { transcript, files: { "transcript.jsonl": NORMALISED }, compact_transcript_start: 7 };
    const checkpoint = holding([stored]).open();
    expect(checkpoint).toMatchObject({ session: { startLine: 8 }, warnings: [expect.stringContaining(cause)] });
    expect(prompts(checkpoint)).toEqual(["Normalised."]);
  });

  it("brings in subagents, from the session's earlier checkpoints too", () => {
    const task = (agentId) => tool("Task", { description: agentId }, "Done.", { details: { agentId } });
    const record = (id) => ({ files: { [`tasks/toolu_${id}/agent-${id}.jsonl`]: jsonl([bash(`make ${id}`)]) } });
    const repo = holding([asking("Fix it")], record("a1"));
    repo.checkpoint(B, [{ transcript: session(task("a1"), task("b2"), task("c3")) }], record("b2"));
    repo.commit("More", {}, B);
    expect(eventsIn(repo.open(B), "command", "blind-spot")).toMatchObject([
      { actor: "subagent", command: "make a1", at: { file: "agent-a1.jsonl" } },
      { actor: "subagent", command: "make b2" },
      { cause: "subagent", name: "c3" },
    ]);
  });

  it("finds the top of the repository when the agent worked below it", () => {
    const transcript = jsonl([user("Fix it"), create("api/cart.py", "")], `${ROOT}/api`);
    expect(holding([{ transcript, files_touched: ["api/cart.py"] }]).open().root).toBe(ROOT);
  });

  it("reads around redactions, and says what they hide", () => {
    const transcript = session(
      say("Thinking.", { signature: "REDACTED" }),
      create("REDACTED.py", "x = 1"),
      create("keys.py", 'KEY = "REDACTED"'),
      bash("./REDACTED.sh"),
      bash("TOKEN=REDACTED pytest --mail [REDACTED_EMAIL]"),
    );
    const checkpoint = holding([{ transcript }]).open();
    expect(checkpoint.redacted).toBe(5);
    expect(eventsIn(checkpoint, "edit", "command", "blind-spot")).toMatchObject([
      { name: "an edit of a file whose name is redacted" },
      { path: `${ROOT}/keys.py` },
      { type: "command" },
      { name: "a redacted command" },
      { type: "command" },
    ]);
  });
});

describe("refusals name the cause and the next step", () => {
  it("for a name that fits nothing, or too much", () => {
    const repo = holding([asking("Fix it")]);
    repo.checkpoint(B, [asking("Again")]);
    expect(() => repo.open("a1b2")).toThrow(`"a1b2" begins 2 checkpoint ids: ${A} and ${B}. Give more of the id.`);
    expect(() => repo.open("HEAD~1")).toThrow(`Commit ${repo.base.slice(0, 12)} has no Entire-Checkpoint trailer.`);
    expect(() => repo.open(C)).toThrow(/no checkpoint 0c0c0c0c0c0c\.\n.*\n {2}git fetch origin "refs\/entire/);
    for (const name of ["", "--all", "main..HEAD", "HEAD^{tree}", "a\nb"])
      expect(() => repo.open(name)).toThrow("no checkpoint or commit");
    repo.run(["branch", "a1b2f"]);
    expect(() => repo.open("a1b2f")).toThrow(`names both commit ${repo.head} and checkpoint ${B}`);
  });

  it.each([
    [{ provider: "github", repo: "acme/checkpoints" }, "git fetch https://github.com/acme/checkpoints "],
    ["$(date)", "git fetch REMOTE "],
  ])("for checkpoints that are kept at %j", (remote, advice) => {
    const repo = entireRepository();
    repo.commit(
      "Start",
      { ".entire/settings.json": JSON.stringify({ strategy_options: { checkpoint_remote: remote } }) },
      A,
    );
    expect(() => openCheckpoint(repo.git, "HEAD")).toThrow(advice);
  });

  it("for a blob that a partial clone left out, which it does not fetch", () => {
    const repo = holding([{ transcript: session(say("x".repeat(5000))) }]);
    const clone = scratch();
    repo.run(["config", "uploadpack.allowFilter", "true"]);
    repo.run(["clone", "--quiet", "--filter=blob:limit=2k", `file://${repo.directory}`, clone]);
    const blob = repo.run(["rev-parse", `${BRANCH}:a1/b2c3d4e5f6/0/full.jsonl`]);
    expect(() => openCheckpoint(new Git(clone), A)).toThrow(`lacks 0/full.jsonl of checkpoint ${A}`);
    repo.run(["-C", clone, "cat-file", "-e", blob]);
    expect(prompts(openCheckpoint(new Git(clone), A))).toEqual(["Fix the total."]);
  });

  it("for damaged metadata, an empty checkpoint and an unknown format", () => {
    const damaged = holding([asking("Fix it", { files: { "metadata.json": "{" } })]);
    expect(() => damaged.open()).toThrow(`0/metadata.json of checkpoint ${A} is damaged`);
    expect(() => holding([]).open()).toThrow("holds no session");
    expect(() => holding([{}]).open()).toThrow("Entire stored no transcript");
    expect(() => holding([{ transcript: "Hello\n" }]).open()).toThrow("is not a transcript");
  });

  it("for a transcript past the size limit", () => {
    const transcript = "x".repeat(1 << 20);
    const files = Object.fromEntries(
      Array.from({ length: 256 }, (_, index) => [`full.jsonl.${index + 1}`, transcript]),
    );
    expect(() => holding([{ transcript, files }]).open()).toThrow("larger than the limit of 256 MiB");
  });
});
