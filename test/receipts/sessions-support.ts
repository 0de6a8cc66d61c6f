import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { write } from "../graph/project.ts";
import { git, tickmark } from "../support/command.ts";
import { edit, jsonl, saved, scratch } from "../support/transcript.ts";

export const CART = "def total(items):\n    return sum(items)\n";
export const FIXED = "def total(items):\n    return sum(items) - 1\n";

export const eventsIn = (file) =>
  readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

export const dataOf = (events, wanted) => events.filter(({ kind }) => kind === wanted).map(({ data }) => data);

/** A committed project, an empty home, and a transcript of a session in that project. */
export function project() {
  const [home, cwd] = [scratch(), join(scratch(), "my shop")];
  mkdirSync(cwd);
  write(cwd, { "cart.py": CART, "notes.md": "Notes\n", "tests/test_cart.py": "def test_total():\n    pass\n" });
  git(cwd, "init");
  git(cwd, "add", "-A");
  git(cwd, "commit", "-m", "Start");
  const transcript = join(home, "session.jsonl");
  const run = (args, options = {}) => tickmark(args, { home, cwd, ...options });
  return {
    home,
    cwd,
    transcript,
    run,
    write: (files) => write(cwd, files),
    /** The session ends now, unless its rows say otherwise. */
    record(...steps) {
      const timestamp = new Date().toISOString();
      const rows = steps.flat().map((row) => ({ timestamp, ...row }));
      saved(jsonl(rows, cwd), "session.jsonl", home);
    },
    /** Makes the edit, and returns its rows. */
    fix() {
      write(cwd, { "cart.py": FIXED });
      return edit(join(cwd, "cart.py"), "sum(items)", "sum(items) - 1", CART);
    },
    verify(file, ...flags) {
      const { status: exit, stdout } = run(["receipt", "verify", file, "--json", ...flags]);
      const result = JSON.parse(stdout);
      return { exit, ...result, codes: result.findings.map(({ code }) => code) };
    },
  };
}
