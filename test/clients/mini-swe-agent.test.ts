import { expect, test } from "vitest";
import { call, commandsIn, context, ended, eventsOf, exit, fixture, message, prompt, saved } from "./events.ts";

const command = commandsIn("/testbed");
const nowhere = commandsIn("");
const trajectory = (...messages) =>
  eventsOf(saved(JSON.stringify({ messages, trajectory_format: "mini-swe-agent-1.1" })));

test("reads the task without its template, and the last thought as the closing message", () => {
  expect(eventsOf(fixture("mini-swe-agent/run.traj.json"))).toEqual([
    context(1, { version: "1.15.0", directory: "/testbed" }),
    prompt(19, "Fix sum.js"),
    message(23, "First the tests."),
    call(23),
    command(23, "npm test", exit(1, "# fail 1\n")),
    call(31),
    command(31, "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", ended("exited")),
    message(31, "All tests pass."),
  ]);
});

test.each([
  [
    "<returncode>0</returncode>\n<warning>\nToo long\n</warning><output_head>\na\n</output_head>\n<output_tail>\nz\n</output_tail>",
    exit(0, "a\nz", { cut: "middle" }),
  ],
  ['{"returncode": 2, "output": "no"}', exit(2, "no")],
  ["The last command <command>make</command> timed out.\n <output>\nslow</output>", ended("interrupted", "slow")],
  ["Please always provide EXACTLY ONE action", ended("refused")],
])("reads the observation %j", (content, result) => {
  expect(trajectory({ role: "assistant", content: "```bash\nmake\n```" }, { role: "user", content })).toEqual([
    context(1),
    call(1),
    nowhere(1, "make", result),
  ]);
});

test("runs nothing for a reply with two blocks", () => {
  expect(trajectory({ role: "assistant", content: "Both.\n```bash\na\n```\n```bash\nb\n```" })).toEqual([
    context(1),
    message(1, "Both."),
  ]);
});

test("reads the actions and whole outputs of version 2", () => {
  expect(
    trajectory(
      { role: "assistant", content: null, extra: { actions: [{ command: "a" }, { command: "b" }, { command: "c" }] } },
      { role: "tool", content: "cut", extra: { raw_output: "whole", returncode: 0 } },
      { role: "tool", extra: { raw_output: "slow", returncode: -1 } },
      { role: "tool", extra: { raw_output: "", returncode: -1, exception_info: "action was not executed" } },
      { role: "user", content: "The user added a new task: Tidy up" },
    ),
  ).toEqual([
    context(1),
    call(1),
    nowhere(1, "a", exit(0, "whole")),
    call(1),
    nowhere(1, "b", ended("interrupted", "slow")),
    call(1),
    nowhere(1, "c", ended("refused")),
    prompt(5, "Tidy up"),
  ]);
});
