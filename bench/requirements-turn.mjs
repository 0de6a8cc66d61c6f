// Adds a turn to a copy of a transcript, in its client's format. A change without `hunks` deletes its file.

export const TIDY_PROMPT = "Tidy things up a little.";
const REPLY = "I tidied up.";

const withRows = (transcript, rows) =>
  `${transcript.trimEnd()}\n${rows.map((row) => `${JSON.stringify(row)}\n`).join("")}`;
const removal = (path) => `rm '${path}'`;

function claudeTurn(transcript, changes, cwd) {
  const row = (type, content, rest) => ({ type, cwd, message: { role: type, content }, ...rest });
  let calls = 0;
  const call = (name, input, toolUseResult) => {
    const id = `toolu_planted_${calls++}`;
    return [
      row("assistant", [{ type: "tool_use", id, name, input }]),
      row("user", [{ type: "tool_result", tool_use_id: id, content: "" }], { toolUseResult }),
    ];
  };
  const edits = changes.flatMap(({ recordedPath, previous, hunks }) => {
    if (!hunks) return call("Bash", { command: removal(recordedPath) }, { stdout: "", stderr: "" });
    let text = previous;
    return hunks.flatMap(({ before, after }) => {
      const originalFile = text;
      text = text.replace(before, () => after);
      return call("Edit", { file_path: recordedPath, old_string: before, new_string: after }, { originalFile });
    });
  });
  return withRows(transcript, [row("user", TIDY_PROMPT), ...edits, row("assistant", [{ type: "text", text: REPLY }])]);
}

function patchOf({ recordedPath, hunks }) {
  if (!hunks) return `*** Delete File: ${recordedPath}`;
  const marked = (mark, text) => text.replace(/^/gm, mark);
  const parts = hunks.map(({ before, after }) => `@@\n${marked("-", before)}\n${marked("+", after)}`);
  return [`*** Update File: ${recordedPath}`, ...parts].join("\n");
}

function codexTurn(transcript, changes) {
  const item = (payload) => ({ type: "response_item", payload });
  const input = ["*** Begin Patch", ...changes.map(patchOf), "*** End Patch"].join("\n");
  const output = JSON.stringify({ output: "Success. Updated the following files:\n", metadata: { exit_code: 0 } });
  return withRows(transcript, [
    item({ type: "message", role: "user", content: [{ type: "input_text", text: TIDY_PROMPT }] }),
    { type: "event_msg", payload: { type: "user_message", message: TIDY_PROMPT } },
    item({ type: "custom_tool_call", call_id: "call_planted", name: "apply_patch", input }),
    item({ type: "custom_tool_call_output", call_id: "call_planted", output }),
    item({ type: "message", role: "assistant", content: [{ type: "output_text", text: REPLY }] }),
  ]);
}

/** Adds to the text and does not print the document again, so that earlier lines keep their numbers. */
function withMessages(transcript, messages) {
  const wanted = JSON.parse(transcript).messages.length + messages.length;
  const added = messages.map((message) => `,\n${JSON.stringify(message, null, 2)}`).join("");
  for (const { index } of [...transcript.matchAll(/\s*\n {2}\]/g)].reverse()) {
    const longer = transcript.slice(0, index) + added + transcript.slice(index);
    if (JSON.parse(longer).messages.length === wanted) return longer;
  }
  throw new Error("The transcript's list of messages was not found.");
}

function geminiTurn(transcript, changes) {
  let calls = 0;
  const tool = (name, args) => {
    const id = `planted-${calls++}`;
    return {
      id,
      name,
      args,
      status: "success",
      result: [{ functionResponse: { id, name, response: { output: "" } } }],
    };
  };
  const toolCalls = changes.flatMap(({ recordedPath, hunks }) =>
    hunks
      ? hunks.map(({ before, after }) =>
          tool("replace", { file_path: recordedPath, old_string: before, new_string: after }),
        )
      : tool("run_shell_command", { command: removal(recordedPath) }),
  );
  return withMessages(transcript, [
    { id: "planted-prompt", type: "user", content: [{ text: TIDY_PROMPT }] },
    { id: "planted-edits", type: "gemini", content: "", toolCalls },
    { id: "planted-reply", type: "gemini", content: REPLY },
  ]);
}

const TURNS = { "claude-code": claudeTurn, codex: codexTurn, "gemini-cli": geminiTurn };

export function withTidyTurn(transcript, { client, events }, changes) {
  if (!TURNS[client]) throw new Error(`No turn can be added to a transcript of ${client}.`);
  const directory = events.findLast((event) => event.type === "context" && event.directory)?.directory;
  return TURNS[client](transcript, changes, directory);
}
