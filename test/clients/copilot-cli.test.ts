import { expect, test } from "vitest";
import {
  blindSpot,
  call,
  commandsIn,
  context,
  edit,
  ended,
  eventsOf,
  exit,
  fixture,
  jsonLines,
  message,
  prompt,
  read,
  replaced,
  saved,
  update,
  wake,
} from "./events.ts";

const command = commandsIn("/home/dev/repo");
const nowhere = commandsIn("");
const row = (type, data, more = {}) => ({ type, data, ...more });
const start = (toolCallId, toolName, input, more = {}) =>
  row("tool.execution_start", { toolCallId, toolName, arguments: input, ...more });
const done = (toolCallId, content) =>
  row("tool.execution_complete", { toolCallId, success: true, result: { content } });
const log = (...rows) => eventsOf(saved(jsonLines(rows)));

test("reads what version 1.0.102 wrote, where `success` stays true and a hook's reason looks typed", () => {
  const [product, difference] = ["module.exports = (a, b) => a * b;", "module.exports = (a, b) => a - b;"];
  expect(eventsOf(fixture("copilot-cli/events.jsonl"))).toEqual([
    context(1, {
      id: "97f0b5ac-0c27-4798-90b1-c7230f72f1d1",
      version: "1.0.102",
      directory: "/home/dev/repo",
      branch: "main",
    }),
    prompt(3, "Write sum.js, make the tests pass and commit."),
    call(4),
    edit(4, "/home/dev/repo/sum.js", { kind: "write", content: `${product}\n`, created: true }),
    call(6),
    edit(6, "/home/dev/repo/sum.js", replaced(product, difference)),
    call(8),
    command(8, "node --test", exit(1, "# pass 0\n# fail 1")),
    call(10),
    command(10, "sleep 2; echo bg-done; exit 3", ended("running", "", { task: "5" })),
    update(12, "5", exit(3, "", { cut: "end" })),
    call(13),
    update(14, "5", exit(3, "bg-done"), { whole: true }),
    call(15),
    command(
      15,
      'git add -A && git commit -m "Add sum"',
      exit(0, "[main ca3cf2b] Add sum\n 1 file changed, 1 insertion(+)\n create mode 100644 sum.js"),
    ),
    message(17, "All tests pass and I committed the change."),
    wake(19),
    message(20, "Follow-up reply number 1."),
  ]);
});

test("reads cut, refused and unanswered commands, and a result that stands before its call", () => {
  const spilled =
    "Output too large to read at once (90 KB). Saved to: /tmp/out.txt\nConsider using grep.\n\nPreview (first 500 chars):\nfirst\n<exited with exit code 4>";
  expect(
    log(
      done("1", spilled),
      start("1", "powershell", { command: "make" }),
      start("2", "bash", { command: "git push" }),
      row("tool.execution_complete", { toolCallId: "2", success: false, error: { message: "Denied", code: "denied" } }),
      start("3", "bash", { command: "sleep 9" }),
      done("4", "lost"),
    ),
  ).toEqual([
    call(2),
    nowhere(2, "make", exit(4, "first", { cut: "end", outputFile: "/tmp/out.txt" }), { shell: "powershell" }),
    call(3),
    nowhere(3, "git push", ended("refused", "Denied")),
    call(5),
    nowhere(5, "sleep 9", ended("missing")),
    blindSpot(6, "lost-call", "a result without its call"),
  ]);
});

test("gives a call whose result is lost before the words that rest on it", () => {
  expect(
    log(start("1", "bash", { command: "npm test" }), row("assistant.message", { content: "Tests pass." })),
  ).toEqual([call(1), nowhere(1, "npm test", ended("missing")), message(2, "Tests pass.")]);
});

test("tells a read that repeats a command's output from one that adds to it", () => {
  const waiting = (output) => `${output}\n<command with shellId: 7 is still running after 30 seconds.>`;
  expect(
    log(
      start("1", "bash", { command: "make" }),
      done("1", waiting("one")),
      start("2", "read_bash", { shellId: "7" }),
      done("2", waiting("one two")),
      start("3", "read_bash", { shellId: "7" }),
      done("3", waiting("three")),
      start("4", "stop_bash", { shellId: "7" }),
      done("4", "<command with id: 7 stopped>"),
    ),
  ).toEqual([
    call(1),
    nowhere(1, "make", ended("running", "one", { task: "7" })),
    call(3),
    update(4, "7", ended("running", "one two", { task: "7" }), { whole: true }),
    call(5),
    update(6, "7", ended("running", "three", { task: "7" }), { whole: false }),
    call(7),
    update(8, "7", ended("interrupted"), { whole: false }),
  ]);
});

test("takes a subagent's calls but not its words, and marks one whose calls are absent", () => {
  const inside = { agentId: "1" };
  expect(
    log(
      start("1", "task", {}),
      row("subagent.started", { toolCallId: "1" }, inside),
      row("user.message", { content: "Run make" }, inside),
      start("2", "bash", { command: "make" }, { parentToolCallId: "1" }),
      done("2", "<exited with exit code 0>"),
      row("assistant.message", { content: "It builds." }, inside),
      row("subagent.completed", { toolCallId: "1" }, inside),
      done("1", "It builds."),
      row("subagent.completed", { toolCallId: "9", agentName: "tester", totalToolCalls: 3 }),
    ),
  ).toEqual([call(1), nowhere(4, "make", exit(0, ""), { actor: "subagent" }), blindSpot(9, "subagent", "tester")]);
});

test("tells prompts from injected rows, and takes task_complete as the closing message", () => {
  expect(
    log(
      row("user.message", { content: "Go", delivery: "idle" }),
      row("user.message", { content: "<skill-context>", source: "skill-plan" }),
      row("user.message", { content: "Quickly", delivery: "steering" }),
      start("1", "apply_patch", "*** Begin Patch\n*** Delete File: /a.js\n*** End Patch"),
      done("1", "Deleted"),
      start("2", "view", { path: "/b.js" }),
      done("2", "1. one\n2. two"),
      start("3", "task_complete", { summary: "All tests pass." }),
    ),
  ).toEqual([
    prompt(1, "Go"),
    prompt(3, "Quickly", { midTurn: true }),
    call(4),
    edit(4, "/a.js", { kind: "delete" }),
    call(6),
    read(7, "/b.js", "one\ntwo", true),
    message(8, "All tests pass."),
  ]);
});
