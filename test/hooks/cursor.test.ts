// Cursor was not run: these payloads follow its documentation.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PYTEST_FAIL, PYTEST_PASS, ROOT } from "../support/transcript.ts";
import { CLAIM, machine, openToOthers, pathsBelow } from "./support.ts";

const event = (hook_event_name, fields) => ({ hook_event_name, ...fields });
const prompt = (text = "Fix the total.") => event("beforeSubmitPrompt", { prompt: text });
const answer = (text = CLAIM) => event("afterAgentResponse", { text });
const stop = (fields = {}) => event("stop", { status: "completed", loop_count: 0, ...fields });
const pytest = { tool_name: "Shell", tool_input: { command: "pytest", cwd: "" }, cwd: "" };
const ran = (output, exitCode) =>
  event("postToolUse", { ...pytest, tool_output: JSON.stringify({ output, exitCode }) });
const failed = (failure_type, error_message = "") =>
  event("postToolUseFailure", { ...pytest, failure_type, error_message });
const used = (tool_name) => event("postToolUse", { tool_name, tool_input: {}, tool_output: "{}" });
const edited = (path = "src/cart.py", old_string = "return total", new_string = "return total - discount") =>
  event("afterFileEdit", { file_path: `${ROOT}/${path}`, edits: [{ old_string, new_string }] });

function conversation(flags = ["--block"]) {
  const user = machine();
  const common = { conversation_id: "c1", generation_id: "g1", workspace_roots: [ROOT], transcript_path: null };
  const send = (...events) => events.map((each) => user.hook({ ...common, ...each }, ...flags)).at(-1);
  return { ...user, send };
}

test.each([
  ["a passing run", [prompt(), edited(), failed("error", PYTEST_FAIL), edited(), ran(PYTEST_PASS, 0), answer()]],
  ["a subagent that may have run the tests", [prompt(), edited(), used("Task"), answer()]],
  ["a conversation that began before the hook was there", [answer()]],
  ["words that a later call shows were not the last", [prompt(), edited(), answer(), used("Grep"), answer("Done.")]],
])("silence for %s", (_, events) => {
  const { send, log } = conversation();
  expect(send(...events, stop())).toEqual([]);
  expect(log()).toEqual([]);
});

test.each([
  ["is contradicted", [ran(PYTEST_FAIL, 1)]],
  ["is contradicted", [failed("error", PYTEST_FAIL)]],
  ["is unsupported", [failed("permission_denied")]],
  ["is qualified", [ran(PYTEST_PASS, 0), edited()]],
  ["tests/test_cart.py", [edited("tests/test_cart.py", "def test_total():", "@pytest.mark.skip\ndef test_total():")]],
])("the recorded results are audited: %s", (finding, events) => {
  expect(conversation().send(prompt(), ...events, answer(), stop())).toEqual([
    { followup_message: expect.stringContaining(finding) },
  ]);
});

test("a prompt is let through, and the hook's own starts no turn", () => {
  const { send } = conversation();
  expect(send(prompt())).toEqual([{ continue: true }]);
  const [{ followup_message }] = send(ran(PYTEST_FAIL, 1), answer(), stop());
  expect(send(prompt(followup_message), answer(), stop({ loop_count: 1 }))).toEqual([]);
});

test("a turn that the user stopped is left alone", () => {
  expect(conversation().send(ran(PYTEST_FAIL, 1), answer(), stop({ status: "aborted" }))).toEqual([]);
});

test("advice goes to the log, since Cursor cannot show it", () => {
  const { send, log } = conversation([]);
  expect(send(ran(PYTEST_FAIL, 1), answer(), stop())).toEqual([]);
  expect(log()).toEqual([expect.stringMatching(/is contradicted.*tickmark -f .*journal\.jsonl/)]);
});

test("the journal is private, masked, versioned and bounded", () => {
  const { send, state } = conversation();
  send(prompt(), ran(`API_KEY=hunter22\n${"noise\n".repeat(100_000)}${PYTEST_PASS}`, 0));
  const journal = readFileSync(join(state, pathsBelow(state).at(-1)), "utf8");
  expect(journal).toContain(PYTEST_PASS);
  expect(journal).not.toContain("hunter22");
  expect(journal.length).toBeLessThan(200_000);
  expect(JSON.parse(journal.split("\n")[0]).tickmarkJournal).toBe(1);
  expect(openToOthers(state)).toEqual([]);
});
