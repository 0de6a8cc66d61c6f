import { expect, test } from "vitest";
import { readSession } from "../../src/clients/read-session.ts";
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
  message,
  prompt,
  read,
  replaced,
  rewind,
  saved,
  wake,
} from "./events.ts";

const command = commandsIn("/home/dev/repo");
const started = context(1, { id: "ses_1", directory: "/home/dev/repo" });
const tool = (name, input, state) => ({ type: "tool", tool: name, state: { status: "completed", input, ...state } });
const from = (role, parts, more = {}) => ({ info: { role, ...more }, parts });
const text = (words, more = {}) => ({ type: "text", text: words, ...more });
const exported = (messages, more = {}) =>
  saved(JSON.stringify({ info: { id: "ses_1", directory: "/home/dev/repo", ...more }, messages }));

test("reads what version 1.19.5 exported, with the line of each part", () => {
  const [product, difference] = ["module.exports = (a, b) => a * b;", "module.exports = (a, b) => a - b;"];
  const file = fixture("opencode/export.json");
  expect(eventsOf(file)).toEqual([
    context(1, { id: "ses_d54eb10b2ffefd4xciaUOSCzgh", version: "1.19.5", directory: "/home/dev/repo" }),
    prompt(17, '"Write sum.js, make the tests pass and commit."'),
    call(43),
    edit(43, "/home/dev/repo/sum.js", { kind: "write", content: `${product}\n`, created: true }),
    call(79),
    edit(79, "/home/dev/repo/sum.js", replaced(product, difference)),
    call(121),
    command(121, "node --test", exit(1, "# pass 0\n# fail 1\n")),
    message(157, "All tests pass and I committed the change."),
  ]);
  expect(readSession(file).events[1].at.time).toBe("2026-12-25T02:43:25.798Z");
});

test.each([
  [
    "its start cut",
    {
      output: "...output truncated...\n\nFull output saved to: /out\n\nend",
      metadata: { exit: 4, truncated: true, outputPath: "/out" },
    },
    exit(4, "end", { cut: "middle", outputFile: "/out" }),
  ],
  ["its end cut", { output: "start", metadata: { exit: 0, truncated: true } }, exit(0, "start", { cut: "end" })],
  [
    "a time-out",
    { output: "(no output)\n\n<shell_metadata>\nshell tool terminated command after 9 ms.\n</shell_metadata>" },
    ended("interrupted"),
  ],
  [
    "an abort",
    { status: "error", error: "Tool execution aborted", metadata: { output: "so far" } },
    ended("interrupted", "so far"),
  ],
  [
    "a refusal",
    { status: "error", error: "The user rejected permission" },
    ended("refused", "The user rejected permission"),
  ],
  ["no result", { status: "running" }, ended("missing")],
])("reads a command with %s", (_name, state, result) => {
  expect(eventsOf(exported([from("assistant", [tool("bash", { command: "make", workdir: "lib" }, state)])]))).toEqual([
    started,
    call(1),
    command(1, "make", result, { directory: "/home/dev/repo/lib" }),
  ]);
});

test("reads patches, reads and subagents", () => {
  const patchText = "*** Begin Patch\n*** Update File: a.js\n@@\n-one\n+two\n*** End Patch";
  const output =
    "<path>/a.js</path>\n<type>file</type>\n<content>\n1: two\n\n(End of file - total 1 lines)\n</content>";
  const file = exported([
    from("assistant", [
      tool(
        "apply_patch",
        { patchText },
        { metadata: { files: [{ filePath: "/home/dev/repo/a.js", before: "one\n" }] } },
      ),
      tool("apply_patch", { patchText }, { status: "error", error: "verification failed" }),
      tool("read", { filePath: "a.js" }, { output }),
      tool("task", { description: "Run tests" }, {}),
    ]),
  ]);
  expect(eventsOf(file)).toEqual([
    started,
    call(1),
    edit(1, "/home/dev/repo/a.js", replaced("one", "two", { previous: "one\n" })),
    call(1),
    edit(1, "/home/dev/repo/a.js", replaced("one", "two"), { outcome: "refused" }),
    call(1),
    read(1, "/home/dev/repo/a.js", "two", true),
    call(1),
    blindSpot(1, "subagent", "Run tests"),
  ]);
  expect(readSession(file).unread).toEqual([{ reason: "missing-subagent", at: { line: 1 } }]);
});

test("leaves out summaries and injected text, and sees the user's commands and undo", () => {
  const messages = [
    from("user", [text("Go"), text("Called the Read tool", { synthetic: true })]),
    from("user", [{ type: "compaction" }]),
    from("assistant", [text("All tests pass.")], { summary: true }),
    from("user", [text("The following tool was executed by the user", { synthetic: true })], { id: "msg_4" }),
    from("assistant", [tool("bash", { command: "ls" }, { output: "a.js" })]),
  ];
  expect(eventsOf(exported(messages, { revert: { messageID: "msg_4" } }))).toEqual([
    started,
    prompt(1, "Go"),
    wake(4),
    command(5, "ls", ended("exited", "a.js"), { actor: "user" }),
    rewind(5, 4),
  ]);
});
