import { countWords } from "../reading.ts";
import type { Row } from "./report.ts";

const MEANINGS = {
  passed: "passed",
  failed: "failed",
  skipped: "skipped",
  todo: "skipped",
  expected: "skipped",
} as const;

/** Vitest's and Jest's count of files. Only this row shows a file that failed to load, so it carries the verdict. */
export function fileRow(text: string): Row {
  const { passed = 0, failed = 0, skipped = 0 } = countWords(text, MEANINGS);
  const counts = { groups: passed + failed + skipped, ...(passed + failed ? {} : { passed: 0 }) };
  return { key: "files", counts, fails: failed > 0, conclusive: true };
}

/** Their count of tests. */
export function testRow(text: string): Row {
  return { key: "tests", counts: { passed: 0, ...countWords(text, MEANINGS) } };
}
