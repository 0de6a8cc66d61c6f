import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { hashOf } from "../../src/receipts/node-crypto.ts";
import { verifyReceipt } from "../../src/receipts/verify-receipt.ts";
import { openReceipt } from "../../src/receipts/write/writer.ts";
import { scratch } from "../support/transcript.ts";
import { eventsIn, newKey } from "./verify-support.ts";

function project() {
  const directory = scratch();
  const writer = openReceipt(join(scratch(), "receipt.jsonl"), { agent: "test/1", key: newKey() });
  const env = { PATH: process.env.PATH, HOME: directory };
  const events = () => eventsIn(writer.file).slice(1);
  return {
    directory,
    writer,
    events,
    kinds: () => events().map(({ kind }) => kind),
    edit: (path, content, claim = undefined) => writer.editFile({ directory, path, content, claim }),
    run: (command, options = {}) => writer.runCommand({ directory, env, command, ...options }),
    async expectClean() {
      writer.reconciliation({ unit: "files", matched: 0, unmatched: 0, errors: 0 });
      writer.seal();
      expect(await verifyReceipt(writer.file)).toMatchObject({ status: "VERIFIED", findings: [] });
    },
  };
}

describe("editFile", () => {
  it("creates, changes and deletes, with the hashes of each step", async () => {
    const { directory, writer, edit, events, expectClean } = project();
    const [one, two] = ["let total = 1;\n", "let total = 22;\n"];
    expect(edit("./src/a.js", one)).toMatchObject({ ok: true, before: null, after: hashOf(one) });
    edit("src/a.js", (text) => text.replace("1", "22"));
    expect(readFileSync(join(directory, "src/a.js"), "utf8")).toBe(two);
    expect(events()[4].data).toEqual({
      claim_seq: 4,
      venue: "filesystem",
      request: { path: "src/a.js", pre_edit_hash: hashOf(one), diff_hash: hashOf("12 1 2\n122") },
      response: { status: "written", post_edit_hash: hashOf(two) },
    });
    expect(edit("src/a.js", null)).toMatchObject({ ok: true, before: hashOf(two), after: null });
    expect(existsSync(join(directory, "src/a.js"))).toBe(false);
    expect(readFileSync(writer.file, "utf8")).not.toContain("total");
    await expectClean();
  });

  it("has its claim on the disk before it acts", () => {
    const { directory, edit, events } = project();
    edit("a.js", () => JSON.stringify(events().at(-1).data), { intent: "Start" });
    expect(JSON.parse(readFileSync(join(directory, "a.js"), "utf8"))).toEqual({
      action: "edit_file",
      intent: "Start",
      expected_change: { files_modified: ["a.js"] },
    });
  });

  it("records each failure as an error, and leaves the file", async () => {
    const { directory, writer, edit, kinds, expectClean } = project();
    mkdirSync(join(directory, "folder"));
    writeFileSync(join(directory, "latin1"), Buffer.of(0xe9));
    writeFileSync(join(directory, "a.js"), "private source");
    expect(edit("folder", "x").failure.message).toContain("not a regular file");
    expect(edit("latin1", (text) => text).ok).toBe(false);
    expect(edit("a.js", (text) => JSON.parse(text)).failure.message).toContain("private source");
    expect(edit("a.js", () => undefined).ok).toBe(false);
    expect(edit("a.js", () => Buffer.from(1, "private source")).ok).toBe(false);
    expect(kinds()).toEqual(Array(5).fill(["claim", "external_action", "error"]).flat());
    expect(readFileSync(join(directory, "latin1"))).toEqual(Buffer.of(0xe9));
    expect(readFileSync(join(directory, "a.js"), "utf8")).toBe("private source");
    expect(readFileSync(writer.file, "utf8")).not.toContain("private");
    await expectClean();
  });
});

describe("runCommand", () => {
  it("returns the output, and records only its hash", async () => {
    const { writer, run, events, expectClean } = project();
    expect(await run("echo $((6 * 7))x; echo oops >&2")).toMatchObject({
      ok: true,
      status: 0,
      stdout: "42x\n",
      stderr: "oops\n",
    });
    expect(events()[1].data.response).toMatchObject({ status: 0, stdout_hash: hashOf("42x\n") });
    expect(readFileSync(writer.file, "utf8")).not.toContain("42x");
    expect(await run(["echo", "$HOME it's"])).toMatchObject({
      stdout: "$HOME it's\n",
      match: { command: String.raw`echo '$HOME it'\''s'` },
    });
    await expectClean();
  });

  it.each([
    ["exit 3", {}, "exit_status", { status: 3 }],
    ["kill -TERM $$", {}, "signal", { status: null, signal: "SIGTERM" }],
    ["sleep 30", { timeoutMs: 50 }, "timeout", { status: null, timed_out: true }],
    [["no-such-program"], {}, "not_started", { status: "failed" }],
    ["true", { directory: "/no/such/folder" }, "not_started", { status: "failed" }],
  ])("records %j as an error", async (command, options, error_type, response) => {
    const { run, events, expectClean } = project();
    expect((await run(command, options)).ok).toBe(false);
    expect(events()).toMatchObject([
      { kind: "claim" },
      { data: { response } },
      { kind: "error", data: { error_type } },
    ]);
    await expectClean();
  });

  it("at a time-out also ends what the command started", async () => {
    const { directory, run } = project();
    await run("(while :; do echo >> beats; sleep 0.02; done) & wait", { timeoutMs: 500 });
    const beats = readFileSync(join(directory, "beats"), "utf8");
    await setTimeout(200);
    expect(readFileSync(join(directory, "beats"), "utf8")).toBe(beats);
  });

  it("does not wait for a process left in the background", async () => {
    const { stdout, ok } = await project().run("sleep 100 & echo $!");
    process.kill(Number.parseInt(stdout, 10));
    expect(ok).toBe(true);
  });
});

describe("several steps under one claim", () => {
  it("leave it open while they succeed", async () => {
    const { writer, edit, run, kinds, expectClean } = project();
    const claim = writer.claim({ action: "fix", files: ["a.js"] }).seq;
    const { match } = edit("a.js", "1", claim);
    await run("test -f a.js", { claim });
    writer.verified({ claim_seq: claim, match });
    expect(kinds()).toEqual(["claim", "external_action", "external_action", "verified"]);
    await expectClean();
  });

  it("close it at the first failure, after which nothing is done in its name", async () => {
    const { directory, writer, edit, run } = project();
    const claim = writer.claim({ action: "fix" }).seq;
    const { match } = edit("a.js", "1", claim);
    await run("false", { claim });
    expect(() => writer.verified({ claim_seq: claim, match })).toThrow("has closed claim 1");
    expect(() => edit("b.js", "1", claim)).toThrow("Nothing was done");
    expect(existsSync(join(directory, "b.js"))).toBe(false);
  });
});
