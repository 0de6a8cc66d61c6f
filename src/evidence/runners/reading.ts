import type { Counts, Reading } from "./runner.ts";

/** Adds up the "3 passed, 1 failed" pairs of a summary. `meanings` says which count each word feeds. */
export function countWords(text: string, meanings: Readonly<Record<string, keyof Counts>>): Counts {
  const counts: Counts = {};
  for (const [, digits, word = ""] of text.matchAll(/\b(\d{1,9}) ([a-z]+)/gi)) {
    const key = Object.hasOwn(meanings, word.toLowerCase()) ? meanings[word.toLowerCase()] : undefined;
    if (key) counts[key] = (counts[key] ?? 0) + Number(digits);
  }
  return counts;
}

/** The outcome that a test runner's counts amount to. */
export function outcomeOfCounts(counts: Counts): Reading["outcome"] {
  if (counts.failed) return "failed";
  return counts.passed ? "passed" : "empty";
}
