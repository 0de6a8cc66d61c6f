import { describe, expect, it } from "vitest";
import { readSession } from "../../src/clients/read-session.ts";
import { bash, jsonl } from "../support/transcript.ts";
import { eventsOf, jsonLines, saved } from "./events.ts";

const only = (rows) => eventsOf(saved(rows)).filter(({ type }) => type !== "call" && type !== "context");
const commands = (rows) => only(rows).map(({ command, result }) => [command, result?.exitCode ?? result?.state]);

describe("the normalised transcript", () => {
  const rowsOf = (agent, ...blocks) =>
    jsonLines(blocks.map((block) => ({ v: 1, agent, type: block.type ? "assistant" : "user", content: [block] })));
  const call = (name, input, output, status = "success") => ({
    type: "tool_use",
    id: "c",
    name,
    input,
    result: output === undefined ? undefined : { output, status },
  });

  it("is a client of its own", () => {
    expect(readSession(saved(rowsOf("kiro", { text: "Hello" })))).toMatchObject({ client: "entire", unread: [] });
  });

  it("keeps Claude Code's meanings, and leaves out what a skill or command expanded to", () => {
    const rows = rowsOf(
      "claude-code",
      { text: "<command-message>fix</command-message><command-name>/fix</command-name>" },
      { text: "You are a fixer." },
      call("Skill", { skill: "review" }, "Launching skill: review"),
      { text: "# Review" },
      call("ExitPlanMode", { plan: "The plan" }, "User has approved your plan."),
      call("Bash", { command: "pytest" }, "Exit code 1\n1 failed", "error"),
      { type: "text", text: "It fails." },
      { text: "Try again." },
    );
    expect(only(rows)).toMatchObject([
      { type: "prompt", at: 1, text: "/fix" },
      { type: "prompt", at: 5, text: "The plan", plan: true },
      { type: "command", at: 6, result: { exitCode: 1, output: "1 failed" } },
      { type: "message", at: 7 },
      { type: "prompt", at: 8, text: "Try again." },
    ]);
  });

  it("keeps Codex's meanings, and takes an empty output for a lost one", () => {
    const rows = rowsOf(
      "codex",
      { text: "<environment_context>…</environment_context>" },
      call("apply_patch", { input: "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch" }, "Success."),
      call("exec_command", { cmd: "pytest" }, "Process exited with code 1\nOutput:\n1 failed"),
      call("exec", { input: 'await tools.exec_command({ cmd: "make" })' }, ""),
    );
    expect(only(rows)).toMatchObject([
      { type: "edit", path: "a.py", outcome: "applied" },
      { command: "pytest", result: { exitCode: 1 } },
      { command: "make", result: { state: "missing" } },
    ]);
  });

  it("takes no other agent's word that a command succeeded", () => {
    const shell = (command, ...result) => call("shell", { command }, ...result);
    const rows = rowsOf(
      "kiro",
      shell("a", "ok"),
      shell("b", "Output: no\nExit Code: 2"),
      shell("c", "no", "error"),
      shell("d"),
    );
    expect(only(rows).map(({ result }) => result.succeeded)).toEqual([undefined, false, false, undefined]);
  });
});

describe("calls whose ids are redacted", () => {
  it("Claude Code: keep their results one by one, and swap none when made together", () => {
    const [a, b, c, d] = [bash("a", "", 1), bash("b", "", 2), bash("c", "", 3), bash("d")];
    const rows = jsonl([a, b[0], c[0], b[1], c[1], d]).replace(/toolu_\d+/g, "toolu_01REDACTED");
    expect(commands(rows)).toEqual([
      ["a", 1],
      ["b", "missing"],
      ["c", "missing"],
      ["d", 0],
    ]);
  });

  it("Codex: get their outputs in order", () => {
    const item = (payload) => ({ type: "response_item", payload: { call_id: "REDACTED", ...payload } });
    const run = (cmd) => item({ type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd }) });
    const output = (code) => item({ type: "function_call_output", output: `Exit code: ${code}\nOutput:\n` });
    const rows = jsonLines([run("a"), run("b"), output(1), run("c"), output(2), output(0)]);
    expect(commands(rows)).toEqual([
      ["a", 1],
      ["b", 2],
      ["c", 0],
    ]);
  });

  it("Copilot CLI: swap none", () => {
    const row = (type, data) => ({ type, id: "0", data: { toolCallId: "REDACTED", ...data } });
    const run = (command) => row("tool.execution_start", { toolName: "bash", arguments: { command } });
    const end = (code) => row("tool.execution_complete", { result: { content: `\n<exited with exit code ${code}>` } });
    const start = row("session.start", { sessionId: "s", copilotVersion: "1" });
    const rows = jsonLines([start, run("a"), run("b"), end(1), end(2), run("c"), end(0)]);
    expect(commands(rows)).toEqual([
      ["a", "missing"],
      ["b", "missing"],
      ["c", 0],
    ]);
  });
});
