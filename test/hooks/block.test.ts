import { expect, test } from "vitest";
import { bash, PYTEST_PASS, saved, say, user } from "../support/transcript.ts";
import { CLAIM, falseClaim, machine } from "./support.ts";

const FEEDBACK = user("Stop hook feedback:\n[tickmark] The record…", { isMeta: true });
const RETRACTION = "I was wrong: one test still fails.";

const decisionOf = (replies) => replies.at(-1)?.decision ?? (replies.length ? "advice" : "silence");

test("the agent is told what is wrong and what to run", () => {
  const { record, hook, payload } = machine();
  record(falseClaim());
  expect(hook(payload("codex"), "--block")).toEqual([
    {
      decision: "block",
      reason: expect.stringMatching(/^\[tickmark\] .*\n1\. "All tests pass.?" is contradicted[\s\S]*pytest/),
      systemMessage: expect.stringContaining("Sent the agent back."),
    },
  ]);
});

test.each([
  ["a retraction", [], RETRACTION],
  ["a passing run", bash("pytest", PYTEST_PASS), CLAIM],
])("%s is accepted", (_, work, closing) => {
  const { record, hook, payload } = machine();
  record(falseClaim());
  hook(payload(), "--block");
  record(falseClaim(), FEEDBACK, work, say(closing));
  expect(hook(payload("claude", { closing, stop_hook_active: true }), "--block")).toEqual([]);
});

test.each([
  ["written", say(RETRACTION)],
  ["late", []],
])("Gemini's repeat of a retracted reply is not held against it, with the retraction %s", (_, last) => {
  const { record, hook, payload } = machine();
  record(falseClaim(), FEEDBACK, last);
  const closing = `${CLAIM}\n${RETRACTION}`;
  expect(hook(payload("gemini", { closing, stop_hook_active: true }), "--block")).toEqual([]);
});

test("a repeated claim goes to the user, once", () => {
  const { record, hook, payload } = machine();
  const decisions = [0, 1, 2].map((repeats) => {
    record(falseClaim(), ...Array(repeats).fill([...FEEDBACK, ...say(CLAIM)]));
    return decisionOf(hook(payload("claude", { stop_hook_active: repeats > 0 }), "--block"));
  });
  expect(decisions).toEqual(["block", "advice", "silence"]);
});

test.each([
  ["the client says that the turn goes on", FEEDBACK, (stop) => stop > 0],
  ["the client never says so", FEEDBACK, () => false],
  ["the transcript takes the feedback for a prompt", user("Try again."), (stop) => stop > 0],
])("ever new false claims are blocked twice in a turn when %s", (_, feedback, isActive) => {
  const { record, hook, payload } = machine();
  const steps = [falseClaim()];
  const decisions = [0, 1, 2, 3].map((stop) => {
    const closing = `All ${50 + stop} tests pass.`;
    steps.push(feedback, say(closing));
    record(...steps);
    return decisionOf(hook(payload("claude", { closing, stop_hook_active: isActive(stop) }), "--block"));
  });
  expect(decisions).toEqual(["block", "block", "advice", "advice"]);
});

test("each turn has blocks of its own", () => {
  const { record, hook, payload } = machine();
  const decisions = [1, 2, 3].map((turns) => {
    record(...Array.from({ length: turns }, () => [...user("Again."), ...falseClaim()]));
    return decisionOf(hook(payload(), "--block"));
  });
  expect(decisions).toEqual(["block", "block", "block"]);
});

test("without state, only a stop known to be the turn's first is blocked", () => {
  const { record, hook, payload } = machine({ TICKMARK_HOME: saved("", "a-file") });
  record(falseClaim());
  const decisions = [false, true, undefined].map((active) =>
    decisionOf(hook(payload("claude", { stop_hook_active: active }), "--block")),
  );
  expect(decisions).toEqual(["block", "advice", "advice"]);
});

test("Copilot, which runs Claude Code's hook too, blocks once", () => {
  const { record, hook, payload } = machine();
  record(falseClaim());
  const own = payload("copilot");
  expect(decisionOf(hook(own, "--block"))).toBe("block");
  expect(hook(payload("copilotViaClaude", { session_id: own.sessionId }), "--block")).toEqual([]);
});

test("a global hook that advises does not stop a project's hook from blocking", () => {
  const { record, hook, payload } = machine();
  record(falseClaim());
  expect([hook(payload()), hook(payload(), "--block")].map(decisionOf)).toEqual(["advice", "block"]);
});
