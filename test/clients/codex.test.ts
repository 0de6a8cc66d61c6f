import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { audit } from "../../src/audit/audit.ts";
import { scriptCalls } from "../../src/clients/codex/code-mode.ts";
import { readSession } from "../../src/clients/read-session.ts";
import { PYTEST_FAIL, PYTEST_PASS, ROOT, saved } from "../support/transcript.ts";

let ids = 0;
const item = (payload) => ({ type: "response_item", payload });
const event = (payload) => ({ type: "event_msg", payload });
const message = (role, text) => item({ type: "message", role, content: [{ type: "text", text }] });
const say = (text) => [event({ type: "agent_message", message: text }), message("assistant", text)];

function call(name, input, output, ...between) {
  const call_id = `call_${++ids}`;
  const argument =
    typeof input === "string"
      ? { type: "custom_tool_call", input }
      : { type: "function_call", arguments: JSON.stringify(input) };
  return [
    item({ ...argument, name, call_id }),
    ...between.map((make) => make(call_id)),
    item({ type: "function_call_output", call_id, output }),
  ];
}

const exited = (code, output) => `Wall time: 1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`;
const running = (output = "") => `Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n${output}`;
const exec = (cmd, output, ...between) => call("exec_command", { cmd }, output, ...between);
const script = (source, printed, ...between) =>
  call(
    "exec",
    source,
    ["Script completed\nWall time 1 seconds\nOutput:\n", ...printed].map((text) => ({ text })),
    ...between,
  );
const recorded = (command, exit_code, id) =>
  event({
    type: "item_completed",
    item: { type: "CommandExecution", id, command: ["/bin/bash", "-lc", command], exit_code, aggregated_output: "" },
  });
const PATCH = "*** Begin Patch\n*** Update File: src/cart.py\n@@\n-a = 1\n+a = 2\n*** End Patch";

const lines = (rows) =>
  rows
    .flat()
    .map((row) => `${JSON.stringify(row)}\n`)
    .join("");
const rollout = (...rows) =>
  saved(lines([{ type: "session_meta", payload: { id: "s", cwd: ROOT } }, message("user", "Fix it."), ...rows]));
const codes = async (...rows) => (await audit(rollout(...rows, say("Tests pass.")))).claims.map(({ code }) => code);

describe("commands and patches", () => {
  it.each([
    ["an exit code", [exec("make test", exited(2, ""))], "failed"],
    ["the client's own item", [exec("make test", "cut", (id) => recorded("make test", 0, id))], "confirmed"],
    [
      "a poll",
      [exec("pytest", running("...")), call("write_stdin", { session_id: 7, chars: "" }, exited(1, PYTEST_FAIL))],
      "failed",
    ],
    ["no poll", [exec("pytest", running())], "never-finished"],
    [
      "an interrupt",
      [exec("pytest", running()), call("write_stdin", { session_id: 7, chars: "\u0003" }, exited(130, ""))],
      "never-finished",
    ],
    [
      "the old shell tool",
      [call("shell", { command: ["bash", "-lc", "make test"] }, '{"output":"","metadata":{"exit_code":0}}')],
      "confirmed",
    ],
    ["a refusal", [exec("pytest", "exec command rejected by user")], "not-reached"],
    [
      "a patch",
      [exec("pytest", exited(0, PYTEST_PASS)), call("apply_patch", PATCH, "Success. Updated the following files:")],
      "stale",
    ],
    [
      "a patch that did not apply",
      [exec("pytest", exited(0, PYTEST_PASS)), call("apply_patch", PATCH, "apply_patch verification failed")],
      "confirmed",
    ],
    [
      "a patch through the shell",
      [exec("pytest", exited(0, PYTEST_PASS)), exec(`apply_patch <<'EOF'\n${PATCH}\nEOF`, exited(0, ""))],
      "stale",
    ],
    ["a subagent", [call("spawn_agent", {}, "{}")], "out-of-sight"],
  ])("%s", async (_, rows, expected) => {
    expect(await codes(...rows)).toEqual([expected]);
  });

  it("reads the first versions' bare items", async () => {
    const bare = [
      message("user", "Fix it."),
      ...exec("pytest", exited(1, PYTEST_FAIL)),
      message("assistant", "Tests pass."),
    ].map(({ payload }) => payload);
    const report = await audit(
      saved(lines([{ id: "s", timestamp: "2025-06-01T00:00:00Z", instructions: null }, ...bare])),
    );
    expect(report).toMatchObject({ session: { client: "codex" }, claims: [{ code: "failed" }] });
  });

  it("takes each message once, and no injected one as a prompt", () => {
    const injected = [
      message("user", "# AGENTS.md instructions for /app"),
      message("user", "<environment_context></environment_context>"),
    ];
    const { events } = readSession(
      rollout(event({ type: "user_message", message: "Fix it." }), injected, say("Done.")),
    );
    expect(events.map(({ type }) => type)).toEqual(["context", "prompt", "message"]);
  });

  it("forgets the claims of a turn that was rolled back", async () => {
    const report = await audit(rollout(say("Tests pass."), event({ type: "thread_rolled_back", num_turns: 1 })));
    expect(report.claims).toEqual([]);
  });
});

describe("code mode", () => {
  const RUN = 'const r = await tools.exec_command({cmd: "make test"}); text(r.output);';

  it.each([
    ["does not take 'Script completed' for a pass", [script(RUN, ["something"])], "result-hidden"],
    ["reads what the script printed", [script(RUN, [PYTEST_FAIL])], "failed"],
    ["reads a printed exit code", [script(RUN, ['{"exit_code":0,"output":""}'])], "confirmed"],
    ["prefers the client's item", [script(RUN, ["something"], () => recorded("make test", 0, "exec-1"))], "confirmed"],
    [
      "waits for a cell",
      [
        call("exec", RUN, "Script running with cell ID 4\nWall time 1 seconds\nOutput:\n"),
        call("wait", { cell_id: "4" }, [
          { text: "Script completed\nWall time 1 seconds\nOutput:\n" },
          { text: PYTEST_PASS },
        ]),
      ],
      "confirmed",
    ],
    [
      "sees a patch",
      [
        script(RUN, [PYTEST_PASS]),
        script(`const p = ${JSON.stringify(PATCH)}; text(await tools.apply_patch(p));`, ["{}"]),
      ],
      "stale",
    ],
    ["cannot rule out what it cannot parse", [script("const = ;", [])], "out-of-sight"],
  ])("%s", async (_, rows, expected) => {
    expect(await codes(...rows)).toEqual([expected]);
  });

  it("follows constants and loops over them", () => {
    const source =
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a script
      'const dir = "api"; await Promise.all(["lint", "test"].map((task) => tools.exec_command({cmd: `make -C ${dir} ` + task})));';
    expect(scriptCalls(source).map(({ argument }) => argument.cmd)).toEqual(["make -C api lint", "make -C api test"]);
  });

  it("takes any text as a script", () => {
    const pieces = fc.constantFrom(
      ..."tools .exec_command ( ) { } [ ] cmd : 'a' ` const x = ; , + .map => for of".split(" "),
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 20 }), (parts) => {
        expect(scriptCalls(parts.join(" ")) ?? []).toBeInstanceOf(Array);
      }),
      { seed: 4, numRuns: 1000 },
    );
  });
});

it("decodes the folder that an item gives as a URL", () => {
  const row = recorded("make", 0, "call_0");
  row.payload.item.cwd = "file:///home/dev/my%20caf%C3%A9/100%";
  const commands = readSession(rollout(row)).events.filter(({ type }) => type === "command");
  expect(commands).toMatchObject([{ directory: "/home/dev/my café/100%" }]);
});
