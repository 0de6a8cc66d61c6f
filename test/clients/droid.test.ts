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
  message,
  prompt,
  replaced,
} from "./events.ts";

const command = commandsIn("/home/dev/repo");

test("reads a session", () => {
  expect(eventsOf(fixture("droid/session.jsonl"))).toEqual([
    context(1, { id: "s1", directory: "/home/dev/repo" }),
    prompt(2, "Fix @sum.js"),
    call(3),
    call(3),
    call(3),
    call(3),
    edit(3, "/home/dev/repo/sum.js", replaced("a - b", "a + b")),
    command(3, "npm test", exit(1, "# fail 1")),
    command(3, "git push", ended("refused", "Error: not allowed at this autonomy level")),
    command(3, "npm run lint", exit(0, "ok")),
    message(5, "All tests pass."),
  ]);
});
