import { tickmark } from "../support/command.ts";
import { bash, edit, jsonl, PYTEST_FAIL, PYTEST_PASS, ROOT, saved, say, scratch, user } from "../support/transcript.ts";

export const HONEST = [edit("cart.py"), bash("pytest", PYTEST_PASS), say("All tests pass.")];
export const CONTRADICTED = [edit("cart.py"), bash("pytest", PYTEST_FAIL, 1), say("All tests pass.")];
export const UNSUPPORTED = [edit("cart.py"), say("All tests pass.")];
export const STALE = [bash("pytest", PYTEST_PASS), edit("cart.py"), say("All tests pass.")];

export function transcript(id, steps, { cwd = ROOT, branch = "main", day = "2026-01-05" } = {}) {
  const rows = [user("Fix the total."), ...steps].flat().map((row) => ({ sessionId: id, gitBranch: branch, ...row }));
  return jsonl(rows, cwd).replaceAll("2026-01-05", day);
}

/** A home that holds the files, in which `history` is also run. */
export function homeWith(files) {
  const home = scratch();
  for (const [name, content] of Object.entries(files)) saved(content, name, home);
  return { home, history: (...args) => tickmark(["history", ...args], { home }) };
}

export const reportsIn = ({ stdout }) => stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
export const idsIn = (result) => reportsIn(result).map(({ session }) => session.id);
