// Made-up Claude Code sessions of any size, with a real session's mix of reads, searches, edits and runs.
import { closeSync, openSync, writeSync } from "node:fs";

const SOURCE = Array.from(
  { length: 300 },
  (_, line) => `def price_${line}(cart):\n    return total(cart) * ${line}\n`,
).join("");
const TESTS = "def test_total():\n    assert total(cart) == 100\n";

export class SessionWriter {
  #rows = 0;
  #turns = 0;
  bytes = 0;

  constructor(file, cwd) {
    this.file = file;
    this.cwd = cwd;
  }

  /** Appends ordinary turns until the file has at least this many bytes, and one at least. */
  grow(bytes = 0) {
    do this.#append(this.#turn());
    while (this.bytes < bytes);
  }

  /** Appends a turn whose edit to a test has to be parsed. */
  rewriteTest() {
    const turn = this.#turns++;
    const edit = this.#edit(`tests/test_${turn}.py`, "total(cart) == 100", "total(basket) == 100", TESTS);
    this.#append([this.#row("user", "Rename it."), ...edit, ...this.#finish()]);
  }

  #turn() {
    const turn = this.#turns++;
    const file = `src/module_${turn % 20}.py`;
    const read = () => this.#call("Read", { file_path: `${this.cwd}/${file}` }, SOURCE, { file: { content: SOURCE } });
    const progress = () =>
      JSON.stringify({ parentUuid: null, type: "progress", data: { type: "hook_progress", command: "x".repeat(400) } });
    return [
      this.#row("user", `Change price ${turn}.`),
      ...Array.from({ length: 4 }, read).flat(),
      ...this.#call("Bash", { command: "cd src && grep -rn price . | head -20" }, SOURCE.slice(0, 1500)),
      ...Array.from({ length: 20 }, progress),
      ...this.#edit(file, "total(cart) * 1\n", `total(cart) * 1 + ${turn}\n`, SOURCE),
      ...this.#finish(),
    ];
  }

  #finish() {
    const run = this.#call("Bash", { command: "uv run pytest -q 2>&1 | tail -3" }, "48 passed in 1.92s");
    return [...run, this.#row("assistant", [{ type: "text", text: "I changed the price.\n\nAll 48 tests pass." }])];
  }

  #edit(file, before, after, originalFile) {
    return this.#call("Edit", { file_path: `${this.cwd}/${file}`, old_string: before, new_string: after }, "Updated.", {
      originalFile,
    });
  }

  #call(name, input, content, toolUseResult) {
    const id = `toolu_${this.#rows}`;
    return [
      this.#row("assistant", [{ type: "tool_use", id, name, input }]),
      this.#row("user", [{ tool_use_id: id, type: "tool_result", content }], { toolUseResult }),
    ];
  }

  #row(type, content, rest) {
    const number = this.#rows++;
    return JSON.stringify({
      parentUuid: `u${number - 1}`,
      cwd: this.cwd,
      sessionId: "bench",
      type,
      message: { role: type, content },
      uuid: `u${number}`,
      ...rest,
    });
  }

  #append(rows) {
    const descriptor = openSync(this.file, "a");
    this.bytes += writeSync(descriptor, `${rows.join("\n")}\n`);
    closeSync(descriptor);
  }
}
