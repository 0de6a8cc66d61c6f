// Whether a definition is called, used or tested.
import type { CodeSymbol, Edge } from "../../code/graph/graph.ts";
import { isMeant } from "../subjects.ts";
import { isPath, lastPart, wordsOf } from "../text/names.ts";
import type { Code } from "./code.ts";
import { isTest, seenAt } from "./code-text.ts";
import type { Trial } from "./facts.ts";
import { touchEvidence, traceOf } from "./history.ts";
import { lossOf } from "./losses.ts";
import { type Ruling, ruled, structural } from "./ruling.ts";
import { asDefinition, asUse, exactly } from "./spelling.ts";
import { symbolExists } from "./symbols.ts";

const MAX_HOPS = 3;

const isInside = ({ path, line }: { path: string; line: number }, symbol: CodeSymbol) =>
  path === symbol.path && line >= symbol.startLine && line <= symbol.endLine;

/** The resolved ones first. Recursion is no use. */
function usesOf(targets: readonly CodeSymbol[], { graph }: Code): Edge[] {
  return targets
    .flatMap((target) => graph.edgesTo(target).filter((edge) => edge.kind !== "imports" && !isInside(edge, target)))
    .sort((a, b) => b.resolution.localeCompare(a.resolution));
}

/** A use that passes `test`, of one of the targets or of something that uses them. */
function indirectUse(targets: readonly CodeSymbol[], code: Code, test: (edge: Edge) => boolean): Edge | undefined {
  let level = targets;
  for (let hops = 0; hops < MAX_HOPS; hops++) {
    const uses = usesOf(level, code);
    const found = uses.find(test);
    if (found) return found;
    level = [...new Set(uses.flatMap(({ from }) => (from && !isTest(from.path) ? [from] : [])))].slice(0, 50);
  }
  return undefined;
}

/** When what is to be used is itself missing, that is the finding. */
function existence(trial: Trial, symbol: string): Ruling {
  return symbolExists({ ...trial, assertion: { type: "symbol_exists", symbol } });
}

export function calls(trial: Trial<"calls">): Ruling {
  const { code, touches, assertion, requirement } = trial;
  const { caller, callee, negated } = assertion;
  const name = lastPart(callee);
  const use = asUse(name);
  const callers = isPath(caller) ? [] : code.definitions(caller).filter(({ kind }) => kind !== "parameter");
  const files = isPath(caller) ? code.filesMeant(caller) : callers.map(({ path }) => path);
  const isInCaller = (at: { path: string; line: number }) =>
    isPath(caller) ? isMeant(at.path, caller) : callers.some((each) => isInside(at, each));
  const targets = code.definitions(callee);
  const edge = usesOf(targets, code).find(isInCaller);
  const mention = code.mentions(use, files).find(isInCaller);
  const seen = edge ? code.evidenceAt(edge) : mention && seenAt(mention);
  const trace = traceOf(use, touches, (path) => (files.length ? files.includes(path) : !isTest(path)));
  const isProven = edge
    ? edge.resolution === "resolved"
    : files.every((path) => code.graph.coverageOf(path) === "parsed");
  const what = `The call of \`${name}\` in \`${caller}\``;

  if (
    !files.length &&
    !(trace.written && trace.removed && !negated && !code.mentions(use).some(({ path }) => !isTest(path)))
  )
    return ruled("not-visible", `The graph has no \`${caller}\`.`);
  if (negated) {
    if (!seen) return structural(ruled("met", `\`${caller}\` does not use \`${name}\`.`), isProven);
    if (!requirement.prohibition)
      return structural(
        ruled(trace.removed ? "done-differently" : "still-there", `\`${caller}\` still uses \`${name}\`.`, [seen]),
        isProven,
      );
    return trace.written
      ? structural(
          ruled("forbidden", `${what} was written in turn ${trace.written.touch.turn}.`, [
            touchEvidence(trace.written, "+ "),
            seen,
          ]),
          isProven,
        )
      : ruled("met", `\`${caller}\` uses \`${name}\`, but no edit added that.`, [seen]);
  }
  const wasLost = !targets.length && traceOf(asDefinition(name), touches).removed;
  if (seen && !wasLost)
    return structural(ruled("met", `\`${caller}\` uses \`${name}\`.`, [seen]), edge?.resolution === "resolved");
  const through = indirectUse(targets, code, isInCaller);
  if (through)
    return ruled("met", `\`${caller}\` reaches \`${name}\` through \`${through.to.name}\`.`, [
      code.evidenceAt(through),
    ]);
  if (wasLost) return existence(trial, callee);
  const added = code.mentions(
    use,
    [...new Set(touches.map(({ path }) => path))].filter((path) => !isTest(path)),
  );
  const elsewhere = added.find(({ path, text }) =>
    touches.some((touch) => touch.path === path && touch.added.includes(text.trim())),
  );
  if (
    elsewhere &&
    (requirement.source !== "prompt" || (trace.removed && trace.removed.touch.turn === trace.rewritten?.touch.turn))
  )
    return ruled("done-differently", `\`${name}\` is used, but not in \`${caller}\`.`, [seenAt(elsewhere)]);
  if (trace.written && (trace.removed || !elsewhere))
    return structural(lossOf(trial, trace.written, trace, what), isProven);
  if (!isProven) return ruled("not-visible", `The graph cannot read all of \`${caller}\`.`);
  const [target] = targets;
  const isNew = traceOf(asDefinition(name), trial.record.touches).written !== undefined;
  if (!target)
    return code.mentions(exactly(name)).length
      ? ruled("not-there", `\`${caller}\` does not use \`${name}\`.`)
      : existence(trial, callee);
  const evidence = [target, ...callers.slice(0, 1)].map((each) => code.evidenceOf(each));
  const existed = trial.start?.filesWith([name]).length;
  return structural(
    ruled(
      isNew || !existed ? "not-wired" : "not-there",
      `\`${name}\` is defined, but \`${caller}\` does not use it.`,
      evidence,
    ),
  );
}

export function isUsed(trial: Trial<"has_inbound_edge">): Ruling {
  const { code, touches, assertion } = trial;
  const name = lastPart(assertion.symbol);
  const targets = code.definitions(assertion.symbol, assertion.path);
  const edge = usesOf(targets, code).find(({ path }) => !isTest(path));
  const mention = code
    .mentions(asUse(name))
    .find((each) => !isTest(each.path) && !targets.some((target) => isInside(each, target)));
  const seen = edge ? code.evidenceAt(edge) : mention && seenAt(mention);
  const isProven = edge?.resolution === "resolved";
  if (assertion.negated)
    return structural(
      seen ? ruled("still-there", `\`${name}\` is still used.`, [seen]) : ruled("met", `Nothing uses \`${name}\`.`),
      isProven || !seen,
    );
  if (edge && seen) return structural(ruled("met", `\`${name}\` is used.`, [seen]), isProven);
  const trace = traceOf(asUse(name), touches, (path) => !isTest(path));
  if (seen && trace.written && !trace.removed)
    return ruled("met", `\`${name}\` is named where the graph sees no use.`, [seen]);
  if (seen) return ruled("not-visible", `\`${name}\` is named where the graph sees no use.`, [seen]);
  const [target] = targets;
  if (!target) {
    const ruling = existence(trial, assertion.symbol);
    return ruling.verdict === "landed"
      ? ruled("not-visible", `The graph cannot see the uses of \`${name}\`.`, ruling.evidence)
      : ruling;
  }
  if (trace.written && trace.removed) return lossOf(trial, trace.written, trace, `The use of \`${name}\``);
  const isOffered = code.graph
    .edgesTo(target)
    .some(
      ({ path, line }) =>
        /^\s*(?:export|pub use)\b/.test(code.linesOf(path)[line - 1] ?? "") || path.endsWith("__init__.py"),
    );
  return isOffered || targets.some(({ calledFromOutside }) => calledFromOutside)
    ? ruled("not-visible", `No code uses \`${name}\`, but a framework or the package's users may.`, [
        code.evidenceOf(target),
      ])
    : structural(
        ruled("not-wired", `\`${name}\` is defined, but nothing outside tests uses it.`, [code.evidenceOf(target)]),
      );
}

export function isTested(trial: Trial<"test_references">): Ruling {
  const { code, touches, assertion, requirement } = trial;
  const name = lastPart(assertion.symbol);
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
  const references = [...usesOf(targets, code), ...code.mentions(use)].filter(isInTest);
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
  if (trace.written && (trace.removed || !through))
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
