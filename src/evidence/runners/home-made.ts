import type { Counts, Reading, Runner } from "./runner.ts";

const RATIO =
  /\b(\d{1,7}) ?(?:\/|of|out of) ?(\d{1,7}) (?:(?:tests?|checks?|cases?|scenarios?) )?(?:passed|passing|ok|SUCCESS)\b/i;
const COUNT_FIRST =
  /\b(\d{1,7}) (?:(?:tests?|checks?|cases?|scenarios?) )?(pass(?:ed|ing|es)|fail(?:ed|ing|s|ures?))\b/gi;
const WORD_FIRST = /\b(pass(?:ed)?|fail(?:ed|ures)?) ?[:=] {0,9}(\d{1,7})\b/gi;
const ALL_PASSED = /^\W{0,9}all (?:\w+ ){0,3}(?:tests?|checks?|cases?) (?:have )?pass(?:ed)?\b/i;
const SOME_FAILED = /^\W{0,9}(?:some (?:tests?|checks?) failed|tests? failed\W{0,9}$)/i;

function countsIn(text: string): Counts | undefined {
  const ratio = RATIO.exec(text);
  if (ratio && Number(ratio[1]) <= Number(ratio[2]))
    return { passed: Number(ratio[1]), failed: Number(ratio[2]) - Number(ratio[1]) };
  const labelled = [...text.matchAll(WORD_FIRST)].map(([, word, digits]) => [digits, word]);
  const pairs = labelled.length ? labelled : [...text.matchAll(COUNT_FIRST)].map(([, digits, word]) => [digits, word]);
  const counts: Counts = {};
  for (const [digits, word = ""] of pairs) counts[/^p/i.test(word) ? "passed" : "failed"] = Number(digits);
  return pairs.length ? counts : undefined;
}

/** The closing lines that people write for scripts of their own. It reads only what no real runner can. */
export const homeMade: Runner = {
  name: "script",
  kind: "tests",
  programs: [],
  match: () => undefined,
  failureSamples: ["FAIL some_case", "3 passed, 1 failed"],
  read(lines) {
    let reading: Reading | undefined;
    for (let line = Math.max(0, lines.length - 40); line < lines.length; line++) {
      const text = lines[line] ?? "";
      const found = text.length > 200 ? undefined : countsIn(text);
      // "Passed: 3" and "Failed: 0" often stand on lines of their own.
      const counts = found && reading?.line === line - 1 ? { ...reading.counts, ...found } : found;
      if (counts) reading = { outcome: counts.failed ? "failed" : "passed", basis: "summary", line, counts };
      else if (ALL_PASSED.test(text))
        reading = {
          outcome: "passed",
          basis: "summary",
          line,
          counts: reading?.outcome === "passed" ? reading.counts : undefined,
        };
      else if (SOME_FAILED.test(text)) reading = { outcome: "failed", basis: "summary", line, counts: reading?.counts };
    }
    if (reading?.outcome === "passed" && reading.counts?.passed === 0) reading.outcome = "empty";
    return reading ? [reading] : [];
  },
};
