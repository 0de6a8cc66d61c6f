// People seldom say "add X". They say that X is missing, or how nice X would be. When the turn's edits then bring in the
// very name that they used, that was the request. Such a row cannot show that something was never done, but it can
// show that it was later undone.
import { baseName } from "../base/paths.ts";
import { isProse, isTest } from "./judge/code-text.ts";
import { traceOf } from "./judge/history.ts";
import { asDefinition, asUse, asValue } from "./judge/spelling.ts";
import type { Touch } from "./record.ts";
import type { Passage } from "./request-reader.ts";
import type { Assertion } from "./requirement.ts";
import type { Reading } from "./rules/rule.ts";
import { isMeant } from "./subjects.ts";
import { lastPart, type Name } from "./text/names.ts";

const COMPLAINS =
  /\b(?:unused|not used|never (?:used|called|read)|dead|duplicat\w*|redundant|unnecessar\w*|obsolete|leftover|yagni|complexity|remov\w*|delet\w*|inline|replace|instead of|rid of)\b/;
const USES = /\b(?:us(?:e|ing)|call(?:ing)?(?! it)|defer|uncomment|with|to|import|→) (?:\w+ ){0,2}$/;
const FORBIDS = /^\W*(?:please )?(?:don'?t|do not|never|stop|avoid|why)\b|\b(?:must|should)(?: not|n't)\b/;
const MIN_VALUE = 4;

export function impliedBy({ template, asks, quote }: Passage, answers: readonly Touch[]): Reading[] {
  if (!template || FORBIDS.test(template.text)) return [];
  const readings = template.names.flatMap((name, index): Reading[] => {
    const assertion =
      (name.kind === "path" && asks && changedFile(name, answers)) || inCode(name, template.text, answers);
    const before = template.text.split(new RegExp(`§\\w${index}\\b`), 1)[0] ?? "";
    // "Using X" asks for a use of X, however many there are already.
    const isStated = assertion?.type === "literal_in_body" && !assertion.negated && USES.test(before);
    return assertion ? [{ assertion, tentative: true, implied: isStated ? "use" : "name" }] : [];
  });
  const documents = asks ? answers.filter(({ path }) => isProse(path) && isNamedIn(quote, path)) : [];
  for (const { path } of documents)
    readings.push({ assertion: { type: "file_changed", path: baseName(path) }, tentative: true, implied: "name" });
  return readings;
}

function changedFile({ text: path }: Name, answers: readonly Touch[]): Assertion | undefined {
  return answers.some((touch) => touch.action !== "deleted" && isMeant(touch.path, path))
    ? { type: "file_changed", path }
    : undefined;
}

/** "Update the release notes" names RELEASE_NOTES.md. */
function isNamedIn(quote: string, path: string): boolean {
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");
  const stem = letters(baseName(path).replace(/\.\w+$/, ""));
  return stem.length > 5 && letters(quote).includes(stem);
}

function inCode({ kind, text }: Name, sentence: string, answers: readonly Touch[]): Assertion | undefined {
  const inSource = (path: string) => !isProse(path) && !isTest(path);
  if (kind !== "symbol") {
    if (text.length < MIN_VALUE || !/[a-z]/i.test(text) || kind === "command") return undefined;
    const { written, removed } = traceOf(asValue(text), answers, inSource);
    if (written && !removed) return { type: "literal_in_body", value: text };
    return removed && !written && COMPLAINS.test(sentence)
      ? { type: "literal_in_body", value: text, negated: true }
      : undefined;
  }
  const name = lastPart(text);
  const defined = traceOf(asDefinition(name), answers);
  if (defined.written && !defined.removed) return { type: "symbol_exists", symbol: name };
  if (defined.removed && !defined.written && COMPLAINS.test(sentence))
    return { type: "symbol_exists", symbol: name, negated: true };
  if (/\btests?\b|coverage/.test(sentence) && traceOf(asUse(name), answers, isTest).written)
    return { type: "test_references", symbol: text };
  const { written, removed } = traceOf(asValue(text), answers, inSource);
  return written && !removed ? { type: "literal_in_body", value: text } : undefined;
}
