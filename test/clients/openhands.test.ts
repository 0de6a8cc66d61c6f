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
  exit,
  fixture,
  message,
  prompt,
  replaced,
  saved,
  update,
} from "./events.ts";

const command = commandsIn("/app");

test("pairs actions with observations, and follows a command that outlives its first", () => {
  const oneLine = JSON.stringify(JSON.parse(readFileSync(fixture("openhands/trajectory.json"), "utf8")));
  expect(eventsOf(saved(oneLine))).toEqual([
    prompt(1, "Fix sum.js"),
    message(3, "First the folder."),
    call(3),
    context(4, { directory: "/app" }),
    command(3, "cd /app", exit(0, "")),
    call(5),
    edit(5, "/app/sum.js", replaced("a - b", "a + b", { previous: "a - b\n" })),
    call(7),
    command(7, "npm test", ended("running", "running", { task: "terminal" })),
    call(9),
    update(10, "terminal", exit(1, "# fail 1")),
    call(11),
    blindSpot(12, "tool", "ipython"),
    message(13, "All tests pass."),
  ]);
});
