import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { unwrapped } from "../../src/clients/common/typed.ts";
import { create, edit, jsonl, plan, say, todos, tool, user } from "../support/transcript.ts";
import { eventsOf, jsonLines, prompt, saved, todo } from "./events.ts";

const asked = (text) => eventsOf(saved(text)).filter(({ type }) => type === "prompt" || type === "todo");
const approved = (at, text) => prompt(at, text, { midTurn: true, plan: true });
const PLAN = "# Plan\n\n1. Add `discount` to cart.py";

describe("Claude Code", () => {
  const read = (...steps) => asked(jsonl(steps));
  const exit = (input, text, details) => tool("ExitPlanMode", input, text, { details });

  it("marks an approved plan, as the person left it", () => {
    expect(read(plan(PLAN))).toEqual([approved(2, PLAN)]);
    expect(read(exit({ plan: "Draft" }, "Approved.", { plan: PLAN }))).toEqual([approved(2, PLAN)]);
    const shown = `User has approved your plan.\n\n## Approved Plan (edited by user):\n${PLAN}`;
    expect(read(exit({ plan: "Draft" }, shown))).toEqual([approved(2, PLAN)]);
  });

  it("takes the plan from its file when the approval does not repeat it", () => {
    const file = "/home/dev/.claude/plans/blue-fox.md";
    const written = [create(file, PLAN), edit(file, "discount", "rebate")];
    expect(read(...written, exit({}, "Approved.", { plan: null, filePath: file }))).toEqual([
      approved(6, PLAN.replace("discount", "rebate")),
    ]);
    expect(read(...written, exit({}, "Approved.", { plan: null, filePath: "/plans/other.md" }))).toEqual([]);
  });

  it("keeps only the person's words of a rejected plan", () => {
    const refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\n";
    const rejected = (words) => tool("ExitPlanMode", { plan: PLAN }, refusal + words, { error: true });
    expect(read(rejected("Use cents."))).toEqual([prompt(2, "Use cents.", { midTurn: true })]);
    expect(read(rejected("The user wants to clarify these questions.\n- Which?"))).toEqual([]);
  });

  it("reads the words typed with an approval after the plan", () => {
    const [call, result] = plan(PLAN);
    result.message.content.push({ type: "text", text: "Skip the docs." });
    expect(read([call, result])).toEqual([approved(2, PLAN), prompt(2, "Skip the docs.", { midTurn: true })]);
  });

  it("cuts the client's words from a plan that starts a fresh context", () => {
    const trailer = "If you need specific details from before exiting plan mode, read the full transcript at: /a.jsonl";
    expect(read(user(`Implement the following plan:\n\n${PLAN}\n\n\n${trailer}`))).toEqual([
      prompt(1, PLAN, { plan: true }),
    ]);
  });

  it("takes typed answers and leaves picked ones", () => {
    const options = [{ label: "Cents, rounded" }, { label: "Floats" }];
    const questions = ["A?", "B?", "C?"].map((question) => ({ question, options }));
    const answers = { "A?": "Floats", "B?": "Cents, rounded, Floats, and log it", "C?": "Use Decimal" };
    const details = { answers, annotations: { "C?": { notes: "Use Decimal" } } };
    expect(read(tool("AskUserQuestion", { questions }, "Answered.", { details }))).toEqual([
      prompt(2, "and log it\n\nUse Decimal", { midTurn: true }),
    ]);
  });

  it("emits each tick and un-tick once, whether or not the results are parsed", () => {
    const refused = tool("TodoWrite", { todos: [{ content: "C", status: "completed" }] }, "No.", { error: true });
    const text = jsonl([
      todos({ A: false, B: false }),
      todos({ A: true, B: false }),
      todos({ A: true, B: true }),
      refused,
      todos({ A: false, B: true }),
      todos({ C: false }),
      todos({ B: false }),
    ]);
    const expected = [todo(3, "A"), todo(5, "B"), todo(9, "A", false)];
    expect(asked(text)).toEqual(expected);
    expect(asked(text.replaceAll('":', '": '))).toEqual(expected);
  });

  it("follows tasks by id, and leaves a subagent's list alone", () => {
    const update = (input) => tool("TaskUpdate", input, "Updated.");
    expect(
      read(
        tool("TaskCreate", { subject: "Add the flag" }, "Task #7 created successfully: Add the flag"),
        update({ taskId: "7", status: "in_progress" }),
        update({ taskId: "7", status: "completed", subject: "Add --dry-run" }),
        update({ taskId: "7", owner: "me" }),
        update({ taskId: "8", status: "completed" }),
        update({ taskId: "7", status: "deleted" }),
        todos({ Theirs: true }).map((row) => ({ ...row, isSidechain: true })),
      ),
    ).toEqual([todo(5, "Add --dry-run")]);
  });

  it.each([
    "<agent-notification>\n<agent-id>a1</agent-id>\n</agent-notification>",
    "Operation stopped by hook: Add a ticket number.",
    "<system_instruction>\nRename the branch.\n</system_instruction>",
    "<system-reminder>It ends with </system-reminder> as ever.</system-reminder>",
  ])("takes no prompt from %j", (text) => {
    expect(read(say("Hello."), user(text))).toEqual([]);
  });

  it.each([
    "<system_instruction>\nWork here.\n</system_instruction>\n<system-instruction>Rename.</system-instruction>\nFix it.",
    "<ide_opened_file>a.py</ide_opened_file>Fix it.",
    "<system-reminder>One</system-reminder>\nFix it.\n<system-reminder>Two</system-reminder>",
  ])("takes only the typed words from %j", (text) => {
    expect(read(user(text))).toEqual([prompt(1, "Fix it.")]);
  });
});

describe("Codex", () => {
  const item = (payload) => ({ type: "response_item", payload });
  const message = (role) => (text) => item({ type: "message", role, content: [{ text }] });
  const [typed, said] = [message("user"), message("assistant")];
  const called = (name, input, output) => [
    item({ type: "function_call", name, call_id: "c", arguments: JSON.stringify(input) }),
    item({ type: "function_call_output", call_id: "c", output }),
  ];
  const read = (...rows) => asked(jsonLines(rows.flat()));
  const proposed = (text) => said(`Here it is.\n<proposed_plan>\n${text}\n</proposed_plan>`);

  it("takes the last proposed plan once it is approved", () => {
    const copy = { type: "event_msg", payload: { type: "user_message", message: "Implement the plan." } };
    expect(read(proposed("Old"), proposed(PLAN), typed("Implement the plan."), copy)).toEqual([
      prompt(3, PLAN, { plan: true }),
    ]);
    expect(read(proposed(PLAN), typed("No."))).toEqual([prompt(2, "No.")]);
    expect(read(typed("Implement the plan."))).toEqual([prompt(1, "Implement the plan.")]);
    expect(read(proposed(PLAN), typed("Implement the plan, but in Go."))).toEqual([
      prompt(2, PLAN, { plan: true }),
      prompt(2, "Implement the plan, but in Go.", { midTurn: true }),
    ]);
  });

  it.each(["PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below. Implement it.\n"])(
    "takes the plan after %j",
    (opening) => expect(read(typed(`${opening}\n${PLAN}`))).toEqual([prompt(1, PLAN, { plan: true })]),
  );

  it("follows update_plan, in a script too", () => {
    const steps = (status) => ({ plan: [{ step: "Add the flag", status }] });
    const input = `await tools.update_plan(${JSON.stringify(steps("pending"))})`;
    expect(
      read(
        called("update_plan", steps("completed"), "update_plan is a TODO/checklist tool and is not allowed"),
        called("update_plan", steps("completed"), "Plan updated"),
        called("update_plan", steps("completed"), "Plan updated"),
        item({ type: "custom_tool_call", name: "exec", call_id: "s", input }),
        item({ type: "custom_tool_call_output", call_id: "s", output: "Script completed\nWall time 0\nOutput:\n" }),
      ),
    ).toEqual([todo(3, "Add the flag"), todo(7, "Add the flag", false)]);
  });

  it("takes the note beside a picked answer", () => {
    const questions = [{ id: "unit", options: [{ label: "Cents" }] }];
    const answer = (...answers) =>
      called("request_user_input", { questions }, JSON.stringify({ answers: { unit: { answers } } }));
    expect(read(answer("Cents"), answer("None of the above", "user_note: Use Decimal"))).toEqual([
      prompt(4, "Use Decimal", { midTurn: true }),
    ]);
  });

  it.each([
    ["# Files mentioned by the user:\n\n## a.png: /tmp/a.png\n\n## My request for Codex:\nFix it.", "Fix it."],
    ["# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nFix it.", "Fix it."],
    ["<system_instruction>Work here.</system_instruction>\n\nFix it.", "Fix it."],
    [
      "# Diff comments:\n\n## Comment 1\nComment:\n[P1] Theirs\n\n## Comment 2\nComment:\nUse cents.\n\n## My request for Codex:\nFix it.",
      "Use cents.\n\nFix it.",
    ],
    ["# Goal\nFix it.", "# Goal\nFix it."],
  ])("takes only the typed words from %j", (text, words) => {
    expect(read(typed(text))).toEqual([prompt(1, words)]);
  });
});

it("unwraps any typed words from any injected elements", () => {
  const words = fc.string().filter((text) => !text.includes("<"));
  const name = fc.constantFrom("system-reminder", "system_instruction", "ide_selection");
  const elements = fc.array(fc.tuple(name, words).map(([tag, text]) => `<${tag}>${text}</${tag}>`));
  fc.assert(
    fc.property(elements, words, elements, (before, typed, after) => {
      expect(unwrapped([...before, typed, ...after].join("\n"))).toBe(typed.trim());
    }),
    { seed: 1 },
  );
});
