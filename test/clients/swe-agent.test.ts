import { expect, test } from "vitest";
import { call, commandsIn, context, edit, ended, eventsOf, fixture, message, prompt } from "./events.ts";

test("reads the editor's commands as edits, and the rest as commands without exit codes", () => {
  expect(eventsOf(fixture("swe-agent/run.traj"))).toEqual([
    context(1, { directory: "/repo" }),
    prompt(1, "Fix sum.py"),
    call(3),
    call(9),
    edit(9, "/repo/sum.py", { kind: "write", created: false }, { outcome: "refused" }),
    call(15),
    edit(15, "/repo/sum.py", { kind: "write", created: false }),
    call(21),
    edit(21, "/repo/a b.py", { kind: "write", created: true }),
    message(27, "Now the tests."),
    call(27),
    commandsIn("/repo")(27, "pytest", ended("exited", "1 failed\n")),
    message(33, "All tests pass."),
  ]);
});
