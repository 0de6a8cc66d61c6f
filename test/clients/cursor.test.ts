import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  blindSpot,
  call,
  commandsIn,
  context,
  edit,
  ended,
  eventsOf,
  fixture,
  jsonLines,
  message,
  prompt,
  replaced,
  saved,
  wake,
} from "./events.ts";

test("leaves every outcome unknown, and takes the project from the transcript's path", () => {
  const file = saved(readFileSync(fixture("cursor/session.jsonl")), "work-my-app/agent-transcripts/s1/s1.jsonl");
  expect(eventsOf(file)).toEqual([
    context(1, { id: "s1" }),
    prompt(1, "Fix sum.js"),
    message(2, "Fixing it."),
    context(2, { directory: "/work/my-app" }),
    call(2),
    edit(2, "/work/my-app/sum.js", replaced("a - b", "a + b"), { outcome: "unknown" }),
    call(2),
    commandsIn("/work/my-app")(2, "npm test", ended("missing")),
    call(3),
    edit(3, "/work/my-app/old.js", { kind: "delete" }, { outcome: "unknown" }),
    call(3),
    blindSpot(3, "tool", "ReadLints"),
    call(3),
    message(4, "All tests pass."),
  ]);
});

test("does not take a turn of bare prose for one without calls", () => {
  const row = (role, text) => ({ role, message: { content: [{ type: "text", text }] } });
  expect(
    eventsOf(
      saved(jsonLines([row("user", "Go"), row("user", "<system_notification>"), row("assistant", "All tests pass.")])),
    ),
  ).toEqual([
    context(1),
    prompt(1, "Go"),
    wake(2),
    blindSpot(3, "lost-call", "tool calls that Cursor may have left out"),
    message(3, "All tests pass."),
  ]);
});
