import { lastPartOf } from "../../code/graph/names.ts";
import { wordsOf } from "../text/names.ts";
import { isTest } from "./code-text.ts";
import type { Trial } from "./facts.ts";
import { touchEvidence, traceOf } from "./history.ts";
import { lossOf } from "./losses.ts";
import { type Ruling, ruled } from "./ruling.ts";
import { asUse } from "./spelling.ts";
import { indirectUse, usesOf } from "./uses.ts";

export function isTested(trial: Trial<"test_references">): Ruling {
  const { code, touches, assertion, requirement } = trial;
  const name = lastPartOf(assertion.symbol);
  const targets = code.definitions(assertion.symbol);
  const use = asUse(name);
  // Rust keeps tests at the end of the file that they test.
  const isInTest = ({ path, line }: { path: string; line: number }) =>
    isTest(path) ||
    (path.endsWith(".rs") &&
      code
        .linesOf(path)
        .slice(0, line)
        .some((text) => text.includes("#[cfg(test)]")));
  const edited = touches.filter(({ path, added }) => isTest(path) || added.includes("#[test]"));
  const isEdited = ({ path }: { path: string }) => edited.some((touch) => touch.path === path);
  // A test's title is no use of what it names.
  const named = code.mentions(use).filter(({ text }) => use.occursIn(text.replace(/"[^"]*"|'[^']*'/g, "")));
  const references = [...usesOf(targets, code), ...named].filter(isInTest);
  const reference = references.find(isEdited) ?? references[0];
  if (assertion.negated)
    return reference
      ? ruled("still-there", `A test still refers to \`${name}\`.`, [code.evidenceAt(reference)])
      : ruled("met", `No test refers to \`${name}\`.`);
  const trace = traceOf(use, edited);
  const isOld = reference && !edited.length && isUnchanged(reference.path, trial) && touches.length > 0;
  if (isOld)
    return ruled("not-there", `A test already referred to \`${name}\`, and no test was added.`, [
      code.evidenceAt(reference),
    ]);
  if (reference && (isEdited(reference) || !trace.removed))
    return ruled("met", `A test refers to \`${name}\`.`, [code.evidenceAt(reference)]);
  const through = indirectUse(targets, code, (edge) => isInTest(edge) && isEdited(edge));
  if (trace.written && (trace.removed || (!through && !code.mentions(use, [trace.written.touch.path]).length)))
    return lossOf(trial, trace.written, trace, `The test of \`${name}\``);
  if (through)
    return ruled("done-differently", `A test reaches \`${name}\` only through \`${through.to.name}\`.`, [
      code.evidenceAt(through),
    ]);
  const words = wordsOf(name);
  const alike = edited.find(
    ({ added, opaque }) =>
      opaque ||
      requirement.source !== "prompt" ||
      !targets.length ||
      words.every((word) => added.toLowerCase().includes(word)),
  );
  if (alike)
    return ruled("done-differently", `Tests were changed, but none names \`${name}\`.`, [
      touchEvidence({ touch: alike }),
    ]);
  return ruled(
    "not-there",
    `No test refers to \`${name}\`.`,
    targets.slice(0, 1).map((target) => code.evidenceOf(target)),
  );
}

function isUnchanged(path: string, { start, code }: Trial): boolean {
  const before = start?.read([path]).get(path);
  return before !== undefined && "text" in before && before.text === code.textOf(path);
}
