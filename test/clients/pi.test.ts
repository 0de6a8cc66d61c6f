import { expect, test } from "vitest";
import {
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
  replaced,
  rewind,
  saved,
  wake,
} from "./events.ts";

const command = commandsIn("/home/dev/repo");
const started = context(1, { id: "s1", directory: "/home/dev/repo" });
const entry = (body, id, parentId) => ({ type: "message", id, parentId, message: body });
const user = (content) => ({ role: "user", content });
const says = (text) => ({ role: "assistant", stopReason: "stop", content: [{ type: "text", text }] });
const runs = (stopReason = "toolUse") => ({
  role: "assistant",
  stopReason,
  content: [{ type: "toolCall", id: "1", name: "bash", arguments: { command: "make" } }],
});
const answer = (content, isError) => ({ role: "toolResult", toolCallId: "1", content, isError });
const log = (...rows) =>
  eventsOf(saved(jsonLines([{ type: "session", id: "s1", timestamp: "", cwd: "/home/dev/repo" }, ...rows])));

test("reads a session", () => {
  expect(eventsOf(fixture("pi/session.jsonl"))).toEqual([
    started,
    prompt(2, "Fix sum.js"),
    call(3),
    call(3),
    edit(3, "/home/dev/repo/sum.js", replaced("a - b", "a + b")),
    command(3, "npm test", exit(1, "# fail 1")),
    message(6, "All tests pass."),
    wake(7),
    command(7, "git status -s", exit(0, " M sum.js\n"), { actor: "user" }),
  ]);
});

test.each([
  ["(no output)", false, exit(0, "")],
  ["Command exited with code 1", false, exit(0, "Command exited with code 1")],
  [
    "end\n\n[Showing lines 8-9 of 9. Full output: /tmp/pi.log]\n\nCommand exited with code 2",
    true,
    exit(2, "end", { cut: "middle", outputFile: "/tmp/pi.log" }),
  ],
  ["slow\n\nCommand timed out after 5 seconds", true, ended("interrupted", "slow")],
  ["Blocked by an extension", true, ended("refused", "Blocked by an extension")],
])("reads the result %j", (text, isError, result) => {
  expect(log(entry(runs()), entry(answer(text, isError)))).toEqual([started, call(2), command(2, "make", result)]);
});

test("sees a branch of the tree as a rewind, but not a prompt that was retyped", () => {
  expect(
    log(
      entry(user("One"), "a", null),
      entry(says("Done."), "b", "a"),
      entry(user("Tow"), "c", "b"),
      entry(user("Two"), "d", "b"),
      entry(says("Done."), "e", "d"),
      { type: "branch_summary", id: "f", parentId: "b", summary: "All tests pass." },
      entry(user("Three"), "g", "f"),
    ),
  ).toEqual([
    started,
    prompt(2, "One"),
    message(3, "Done."),
    prompt(4, "Tow"),
    prompt(5, "Two"),
    message(6, "Done."),
    rewind(7, 4),
    prompt(8, "Three"),
  ]);
});

test("reads steering, a skill and a reply that broke off", () => {
  expect(
    log(
      entry(runs()),
      entry(answer("ok", false)),
      entry(user('<skill name="fix" location="x">\nRules\n</skill>\n\nsum.js')),
      entry(runs("aborted")),
    ),
  ).toEqual([
    started,
    call(2),
    command(2, "make", exit(0, "ok")),
    prompt(4, "/skill:fix sum.js", { midTurn: true }),
    call(5),
    command(5, "make", ended("refused")),
  ]);
});
