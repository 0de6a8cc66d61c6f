import type { Reading } from "../runner.ts";

const MAX_NAMES = 200;

/** The `failures` and `passes` of a reading: distinct, capped, and absent when there are none. */
export function named(failures: Iterable<string>, passes: Iterable<string> = []): Pick<Reading, "failures" | "passes"> {
  const failed = [...new Set(failures)].slice(0, MAX_NAMES);
  const passed = [...new Set(passes)].slice(0, MAX_NAMES);
  return { ...(failed.length > 0 && { failures: failed }), ...(passed.length > 0 && { passes: passed }) };
}

export type Verdict = Pick<Reading, "outcome" | "counts">;

export interface ProblemFormat {
  /** The file that this line finds fault with. Only for problems that make the tool fail. */
  problem(text: string, line: number): string | undefined;
  /** What this line says, if it closes a run. `problems` is how many were seen in that run. */
  verdict?(text: string, line: number, problems: number): Verdict | undefined;
}

/** Reads a tool that lists problems and then sums up. Problems with no summary after them still show a failure. */
export function readProblems(lines: readonly string[], format: ProblemFormat): Reading[] {
  const readings: Reading[] = [];
  let files: string[] = [];
  let first = 0;
  lines.forEach((text, line) => {
    const file = format.problem(text, line);
    if (file && files.push(file) === 1) first = line;
    const verdict = format.verdict?.(text, line, files.length);
    if (!verdict) return;
    readings.push({ ...verdict, basis: "summary", line, ...named(verdict.outcome === "failed" ? files : []) });
    files = [];
  });
  if (files.length) {
    readings.push({
      outcome: "failed",
      basis: "progress",
      line: first,
      counts: { failed: files.length },
      ...named(files),
    });
  }
  return readings;
}

/** The file in the ` --> app.py:1:8` line that ruff and ty put under a problem's heading. */
export function pointedFile(text = ""): string | undefined {
  return /^ {1,8}--> (.{1,300}?\.(?:pyi?|ipynb)):(?:cell )?\d/.exec(text)?.[1];
}

/** Whether ruff or ty warned, just before this line, that it had nothing to check. */
export function foundNoFiles(lines: readonly string[], line: number): boolean {
  return /^(?:warning:|WARN) No python files found/i.test(lines[line - 1] ?? "");
}
