// Loads the installed plugin as OpenCode does, with a stand-in for its SDK.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { PYTEST_FAIL, PYTEST_PASS, ROOT, scratch } from "../support/transcript.ts";
import { CLAIM, machine, pathsBelow } from "./support.ts";

const HOST = `
const [plugin, json] = process.argv.slice(1);
const { info, messages } = JSON.parse(json);
const show = (call) => async ({ body }) => console.log(JSON.stringify({ call, ...body }));
const session = { get: async () => ({ data: info }), messages: async () => ({ data: messages }), promptAsync: show("prompt") };
const hooks = await (await import(plugin)).Tickmark({ client: { session, tui: { showToast: show("toast") } }, directory: "." });
await hooks.event({ event: { type: "session.idle", properties: { sessionID: info.id } } });`;

function turn(output, exit) {
  const state = { status: "completed", input: { command: "pytest" }, output, metadata: { exit } };
  return [
    { info: { role: "user", agent: "build" }, parts: [{ type: "text", text: "Fix the total." }] },
    { info: { role: "assistant" }, parts: [{ type: "tool", tool: "bash", state }] },
    { info: { role: "assistant" }, parts: [{ type: "text", text: CLAIM }] },
  ];
}

function idle(flags, messages, info = {}) {
  const { run, read, write, cwd, home, env } = machine({ TMPDIR: scratch() });
  run(["install", "--client", "opencode", ...flags]);
  const plugin = write("plugin.mjs", read(".opencode/plugins/tickmark.js"));
  const session = JSON.stringify({ info: { id: "ses_1", directory: ROOT, ...info }, messages });
  const options = { cwd, env: { HOME: home, ...env }, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", HOST, plugin, session], options);
  expect({ stderr, leftBehind: pathsBelow(env.TMPDIR) }).toEqual({ stderr: "", leftBehind: [] });
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

test("silence for honest work, a subagent and a session that cannot be fetched", () => {
  expect(idle(["--block"], turn(PYTEST_PASS, 0))).toEqual([]);
  expect(idle(["--block"], turn(PYTEST_FAIL, 1), { parentID: "ses_0" })).toEqual([]);
  expect(idle(["--block"], undefined)).toEqual([]);
});

test("advice is a toast", () => {
  expect(idle([], turn(PYTEST_FAIL, 1))).toMatchObject([
    { call: "toast", message: expect.stringContaining("contradicted") },
  ]);
});

test("a block is a prompt to the same agent", () => {
  expect(idle(["--block"], turn(PYTEST_FAIL, 1))).toMatchObject([
    { call: "toast" },
    { call: "prompt", agent: "build", parts: [{ text: expect.stringMatching(/^\[tickmark\]/) }] },
  ]);
});
