import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Todos } from "../../src/clients/common/todos.ts";
import { followSql } from "../../src/clients/copilot/todos.ts";
import { eventsOf, jsonLines, saved } from "./events.ts";

const asked = (text) =>
  eventsOf(saved(text)).flatMap(({ at, type, ...rest }) => (type === "prompt" || type === "todo" ? rest : []));
const PLAN = "# Plan\n\n1. Add `discount`";
const approved = { text: PLAN, plan: true, midTurn: true };
const typed = (text) => ({ text, midTurn: true });
const ticked = (text, done = true) => ({ text, done });
const questions = [1, 2].map(() => ({ options: [{ label: "Cents" }] }));

it("Gemini CLI", () => {
  const file = "/home/dev/.gemini/tmp/app/plans/total.md";
  const toolCalls = [
    ["write_file", { file_path: file, content: PLAN }, "Created."],
    ["exit_plan_mode", {}, `Plan rejected. User feedback: Think again.\n\nThe plan is stored at: ${file}`],
    ["ask_user", { questions }, '{"answers":{"0":"Cents","1":"Use Decimal"}}'],
    ["exit_plan_mode", {}, `Plan approved.\n\nThe approved implementation plan is stored at: ${file}\nRead it.`],
    ["write_todos", { todos: [{ description: "Add it", status: "completed" }] }, "Updated."],
  ].map(([name, args, output]) => ({
    id: "REDACTED",
    name,
    args,
    result: [{ functionResponse: { response: { output } } }],
  }));
  expect(asked(JSON.stringify({ projectHash: "0", messages: [{ id: "1", type: "gemini", toolCalls }] }))).toEqual([
    typed("Think again."),
    typed("Use Decimal"),
    approved,
    ticked("Add it"),
  ]);
});

it("OpenCode", () => {
  const tool = (name, input, metadata = {}) => ({
    type: "tool",
    tool: name,
    state: { status: "completed", input, metadata },
  });
  const approval = "The plan at .opencode/plans/1.md has been approved, you can now edit files. Execute the plan";
  const messages = [
    ["user", { type: "subtask", command: "review", prompt: "You are a reviewer." }],
    ["assistant", tool("question", { questions }, { answers: [["Cents"], ["Use Decimal"]] })],
    ["assistant", tool("write", { filePath: "/app/.opencode/plans/1.md", content: PLAN })],
    ["user", { type: "text", synthetic: true, text: approval }],
    ["assistant", tool("todowrite", { todos: [{ id: "1", content: "Add it", status: "completed" }] })],
    ["assistant", tool("todowrite", { todos: [{ id: "1", content: "Test it", status: "pending" }] })],
  ].map(([role, part]) => ({ info: { role }, parts: [part] }));
  expect(asked(JSON.stringify({ info: { id: "ses_1", directory: "/app" }, messages }))).toEqual([
    { text: "/review" },
    typed("Use Decimal"),
    { text: PLAN, plan: true },
    ticked("Add it"),
  ]);
});

describe("Copilot CLI", () => {
  const read = (...calls) =>
    asked(
      jsonLines([
        { type: "session.start", id: "0", data: { sessionId: "s", copilotVersion: "1" } },
        ...calls.flatMap(([toolName, input, content = ""], index) => [
          { type: "tool.execution_start", data: { toolCallId: `c${index}`, toolName, arguments: input } },
          { type: "tool.execution_complete", data: { toolCallId: `c${index}`, result: { content } } },
        ]),
      ]),
    );
  const exit = ["exit_plan_mode", { summary: "In short" }, "Plan approved! Exited plan mode."];

  it("takes the session's plan file, or else the summary", () => {
    expect(read(["create", { path: "/home/dev/.copilot/session-state/s/plan.md", file_text: PLAN }], exit)).toEqual([
      approved,
    ]);
    expect(read(["create", { path: "/app/plans/x.md", file_text: PLAN }], exit)).toEqual([
      { ...approved, text: "In short" },
    ]);
  });

  it("takes typed answers", () => {
    const answers = [
      "User selected: Cents",
      "User responded: Use Decimal",
      "User responded: The user is not available.",
    ];
    expect(read(...answers.map((answer) => ["ask_user", { choices: ["Cents"] }, answer]))).toEqual([
      typed("Use Decimal"),
    ]);
  });

  it("follows the table of to-dos", () => {
    const queries = [
      "INSERT INTO todos (id, title, description) VALUES\n ('a', 'Add f(x); it''s new', NULL), ('b', 'Test', '')",
      "UPDATE todos SET status = 'done' WHERE id IN ('a',\n'b'); SELECT * FROM todos",
      "UPDATE todos SET status = 'blocked', description = 'No' WHERE id = 'b'",
      "UPDATE todos SET status = 'pending' WHERE id = 'a' AND 0",
    ];
    expect(read(...queries.map((query) => ["sql", { query }]))).toEqual([
      ticked("Add f(x); it's new"),
      ticked("Test"),
      ticked("Test", false),
    ]);
  });

  it("gives back any title that SQL can quote", () => {
    fc.assert(
      fc.property(fc.string(), (title) => {
        const texts = [];
        const query = `INSERT INTO todos (title, id, status) VALUES ('${title.replaceAll("'", "''")}', 'a', 'done')`;
        followSql(new Todos({ event: ({ text }) => texts.push(text) }), query, { line: 1 });
        expect(texts).toEqual(title.trim() ? [title.trim()] : []);
      }),
      { seed: 1 },
    );
  });
});

it("Cursor", () => {
  const row = (role, block) => ({ role, message: { content: [block] } });
  const build =
    "<user_query>\nTotal\n\nImplement the plan as specified, it is attached for your reference.\n</user_query>";
  const rows = [
    row("assistant", {
      type: "tool_use",
      name: "CreatePlan",
      input: { plan: PLAN, todos: [{ id: "a", content: "Add it" }] },
    }),
    row("user", { type: "text", text: build }),
    row("assistant", {
      type: "tool_use",
      name: "TodoWrite",
      input: { merge: true, todos: [{ id: "a", status: "completed" }] },
    }),
  ];
  expect(asked(jsonLines(rows))).toEqual([{ text: PLAN, plan: true }, ticked("Add it")]);
});

it("Droid", () => {
  const row = (role, block) => ({ type: "message", message: { role, content: [block] } });
  const called = (name, input, content) => [
    row("assistant", { type: "tool_use", id: "c", name, input }),
    row("user", { type: "tool_result", tool_use_id: "c", content }),
  ];
  const rows = [
    { type: "session_start", id: "s", title: "Total", owner: "dev" },
    ...called("ExitSpecMode", { plan: "Old" }, "Plan not approved."),
    ...called("ExitSpecMode", { plan: PLAN }, '{"approved":true}'),
    ...called("TodoWrite", { todos: "1. [completed] Add it\n2. [in_progress] Test it" }, "TODO List Updated"),
  ];
  expect(asked(jsonLines(rows))).toEqual([approved, ticked("Add it")]);
});

it("keeps a bounded list", () => {
  const items = new Map();
  const todos = new Todos({ event() {} }, items);
  for (let id = 0; id < 2000; id++) todos.added(String(id), "x".repeat(2000));
  expect([items.size, items.get("1999").text.length]).toEqual([500, 1000]);
});
