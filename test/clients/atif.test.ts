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
  message,
  prompt,
  replaced,
  saved,
  update,
} from "./events.ts";

const command = commandsIn("/app");
const trajectory = (...steps) => eventsOf(saved(JSON.stringify({ schema_version: "ATIF-v1.7", steps })));
const step = (name, input, result) => ({
  source: "agent",
  tool_calls: [{ tool_call_id: "1", function_name: name, arguments: input }],
  observation: { results: result ? [result] : [] },
});

test("reads a trajectory", () => {
  expect(eventsOf(fixture("atif/trajectory.json"))).toEqual([
    context(1, { id: "s1", version: "1.1.0", directory: "/app" }),
    prompt(16, "Fix sum.js"),
    message(20, "Fixing it."),
    call(20),
    call(20),
    edit(20, "/app/sum.js", replaced("a - b", "a + b")),
    command(20, "npm test", exit(1, "# fail 1")),
    message(55, "All tests pass."),
  ]);
});

test.each([
  [{ content: "ok" }, ended("exited", "ok")],
  [{ content: "no", extra: { exit_code: 2 } }, exit(2, "no")],
  [{ content: "Exit code 2\nno" }, exit(2, "no")],
  [{ content: "<returncode>2</returncode>\n<output>\nno</output>" }, exit(2, "no")],
  [{ content: "Wall time: 1 seconds\nProcess exited with code 2\nOutput:\nno" }, exit(2, "no")],
  [undefined, ended("missing")],
])("reads the result %j", (observed, result) => {
  expect(trajectory(step("Bash", { command: "make" }, observed))).toEqual([
    context(1),
    call(1),
    commandsIn("")(1, "make", result),
  ]);
});

test("reads a terminal, and a trajectory that continues another", () => {
  const typed = JSON.stringify({
    analysis: "Building.",
    commands: [{ keystrokes: "cd lib\n" }, { keystrokes: "make\n" }],
  });
  expect(
    trajectory(
      {
        source: "user",
        is_copied_context: true,
        message: "Rules\nTask Description:\nBuild it\nCurrent terminal state:\n",
      },
      { source: "agent", is_copied_context: true, message: "It builds." },
      {
        source: "agent",
        message: typed,
        observation: {
          results: [{ content: "New Terminal Output:\nroot@box:/app# cd lib\nroot@box:/app/lib# make\none\n" }],
        },
      },
      step("bash_command", { keystrokes: "" }, { content: "New Terminal Output:\ntwo\nroot@box:/app/lib# \n" }),
      step("bash_command", { keystrokes: "ls\n" }),
    ),
  ).toEqual([
    context(1),
    blindSpot(1, "earlier-session", "the trajectory that this one continues"),
    prompt(1, "Build it"),
    message(3, "Building."),
    context(3, { directory: "/app" }),
    call(3),
    command(3, "cd lib\nmake", ended("exited", "one", { cut: "end", task: "terminal" })),
    call(4),
    update(4, "terminal", ended("exited", "two", { task: "terminal" })),
    call(5),
    command(5, "ls", ended("missing", "", { cut: "end", task: "terminal" }), { directory: "/app/lib" }),
  ]);
});
