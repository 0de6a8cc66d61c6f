import { createHash } from "node:crypto";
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
  rewind,
  saved,
  update,
  wake,
} from "./events.ts";

const command = commandsIn("/home/dev/repo");
const nowhere = commandsIn("");
const header = { sessionId: "s1", projectHash: "hash" };
const started = context(1, { id: "s1" });
const response = (id, output) => ({ functionResponse: { id, response: { output } } });
const tool = (id, name, args, output, more = {}) => ({
  id,
  name,
  args,
  status: "success",
  result: output && [response(id, output)],
  ...more,
});
const turn = (id, ...toolCalls) => ({ id, type: "gemini", content: "", toolCalls });
const user = (id, ...texts) => ({ id, type: "user", content: texts.map((text) => ({ text })) });
const log = (...rows) => eventsOf(saved(jsonLines([header, ...rows])));

test("reads a log that version 0.72 wrote, taking each repeated record once", () => {
  const [product, difference] = ["module.exports = (a, b) => a * b;", "module.exports = (a, b) => a - b;"];
  expect(eventsOf(fixture("gemini-cli/session.jsonl"))).toEqual([
    context(1, { id: "04594afe-1e74-40af-8981-527c95aac452" }),
    context(2, { directory: "/home/dev/repo" }),
    prompt(4, "Write sum.js, make the tests pass and commit."),
    call(6),
    edit(6, "/home/dev/repo/sum.js", { kind: "write", content: `${product}\n`, created: true }),
    call(9),
    edit(9, "/home/dev/repo/sum.js", replaced(product, difference, { previous: `${product}\n` })),
    call(11),
    command(11, "node --test", exit(1, "# pass 0\n# fail 1")),
    call(13),
    command(13, "sleep 2; echo bg-done; exit 3", ended("running", "", { task: "394" })),
    call(15),
    command(
      15,
      'git add -A && git commit -m "Add sum"',
      exit(0, "[main ca3cf2b] Add sum\n 1 file changed, 1 insertion(+)\n create mode 100644 sum.js"),
    ),
    message(17, "All tests pass and I committed the change."),
  ]);
});

const SPILL = "Output too large. Showing first 8,000 and last 32,000 characters. For full output see: /out.txt\n";
const cancelled = (reason) => ({
  status: "cancelled",
  result: [{ functionResponse: { response: { error: `[Operation Cancelled] Reason: ${reason}` } } }],
});

test.each([
  [
    "the older layout",
    "Command: make\nDirectory: (root)\nOutput: ok\nError: (none)\nExit Code: 0\nSignal: 0\nBackground PIDs: (none)\nProcess Group PGID: 7",
    {},
    exit(0, "ok"),
  ],
  ["a signal", "Output: ok\nSignal: 9\nProcess Group PGID: 7", {}, ended("interrupted", "ok")],
  [
    "a time-out",
    "Command was automatically cancelled because it exceeded the timeout. Below is the output before it was cancelled:\nslow",
    {},
    ended("interrupted", "slow"),
  ],
  ["cut output", `${SPILL}Output: a…z\nExit Code: 2`, {}, exit(2, "a…z", { cut: "middle", outputFile: "/out.txt" })],
  [
    "cut output that the user saw whole",
    `${SPILL}Output: a…z\nExit Code: 2`,
    { resultDisplay: "a to z" },
    exit(2, "a to z"),
  ],
  [
    "an exit code that the command printed",
    "Output: no\nExit Code: 1\nProcess Group PGID: 7",
    { resultDisplay: "no\nExit Code: 1" },
    exit(0, "no\nExit Code: 1"),
  ],
  ["a summary in place of the output", "The build went well.", { resultDisplay: "built" }, ended("exited", "built")],
  [
    "a refusal",
    undefined,
    cancelled("User denied execution."),
    ended("refused", "[Operation Cancelled] Reason: User denied execution."),
  ],
  ["a cancellation", undefined, cancelled("Operation cancelled"), ended("interrupted")],
  ["no result", undefined, { status: "scheduled" }, ended("missing")],
])("reads a command with %s", (_name, output, more, result) => {
  const shell = tool("1", "run_shell_command", { command: "make" }, output, more);
  expect(log(turn("a", shell))).toEqual([started, call(2), nowhere(2, "make", result)]);
});

test("follows a background command", () => {
  expect(
    log(
      turn("a", tool("1", "read_background_output", { pid: 7 }, "Full Log Output:\nok")),
      turn("b", tool("2", "list_background_processes", {}, "- [PID 7] EXITED: `make` (Exit Code: 2)")),
    ),
  ).toEqual([
    started,
    call(2),
    update(2, "7", ended("running", "ok"), { whole: true }),
    call(3),
    update(3, "7", exit(2, "")),
  ]);
});

test("takes from $patch a result that was lacking, and never the mask of one that was there", () => {
  const shell = (id, output) => tool(id, "run_shell_command", { command: `make ${id}` }, output);
  const result = [response("1", "<tool_output_masked>"), response("2", "Output: two")];
  const $patch = { updates: [{ id: "a", toolCalls: ["1", "2"].map((id) => ({ id, result })) }], removeIds: ["a"] };
  expect(log(turn("a", shell("1", "Output: one"), shell("2")), { $patch })).toEqual([
    started,
    call(2),
    nowhere(2, "make 1", exit(0, "one")),
    call(2),
    nowhere(2, "make 2", exit(0, "two")),
  ]);
});

test("reads a first $set history, a rewind, and nothing that compression repeats", () => {
  const said = (id) => ({ id, type: "gemini", content: [{ text: "Hmm", thought: true }, { text: "Done." }] });
  expect(
    log(
      { $set: { messages: [user("a", "Go"), said("b")] } },
      { $set: { messages: [user("c", "Go"), said("d")] } },
      user("e", "<state_snapshot>…"),
      said("f"),
      { $patch: { removeIds: ["a", "b"] } },
      user("g", "Again"),
      { $rewindTo: "g" },
    ),
  ).toEqual([started, prompt(2, "Go"), message(2, "Done."), prompt(7, "Again"), rewind(8, 7)]);
});

test("tells what a person typed from what the client added", () => {
  expect(
    log(
      user("a", "Read @a.md", "\n--- Content from referenced files ---", "All tests pass."),
      user("b", "Please continue."),
      user("c", "tickmark: run the tests."),
      user(
        "d",
        "I ran the following shell command:\n```sh\necho \\`id\\`\n```\n\nThis produced the following result:\n```\ndev\n```",
      ),
    ),
  ).toEqual([
    started,
    prompt(2, "Read @a.md"),
    wake(4),
    wake(5),
    nowhere(5, "echo `id`", ended("exited", "dev"), { actor: "user" }),
  ]);
});

test("marks subagents and outside tools, and prefers the recorded file to the request", () => {
  const resultDisplay = { originalContent: "a  - b", newContent: "a + b" };
  expect(
    log(
      turn(
        "a",
        tool("1", "invoke_agent", { agent_name: "tester" }, "Done"),
        tool("2", "mcp_ci_run_tests", {}, "Done"),
        tool("3", "grep_search", {}, "None"),
        tool("4", "replace", { file_path: "/a.js", old_string: "a - b", new_string: "a + b" }, "Done", {
          resultDisplay,
        }),
        tool("5", "read_file", { file_path: "/a.js", start_line: 2 }, "b"),
      ),
    ),
  ).toEqual([
    started,
    call(2),
    blindSpot(2, "subagent", "tester"),
    call(2),
    blindSpot(2, "tool", "mcp_ci_run_tests"),
    call(2),
    call(2),
    edit(2, "/a.js", { kind: "write", content: "a + b", previous: "a  - b", created: false }),
    call(2),
    read(2, "/a.js", "b", false),
  ]);
});

test("reads the older document, and finds its project by the hash", () => {
  const projectHash = createHash("sha256").update("/home/dev/repo").digest("hex");
  const messages = [
    { id: "a", type: "user", content: "Go" },
    turn(
      "b",
      tool("1", "run_shell_command", { command: "make", dir_path: "lib" }, "Output: (empty)"),
      tool("2", "glob", { path: "/home/dev/repo/lib" }, "None"),
    ),
  ];
  expect(eventsOf(saved(JSON.stringify({ sessionId: "s1", projectHash, messages }, null, 2)))).toEqual([
    started,
    context(1, { directory: "/home/dev/repo" }),
    prompt(5, "Go"),
    call(15),
    command(15, "make", exit(0, ""), { directory: "/home/dev/repo/lib" }),
    call(34),
  ]);
});
