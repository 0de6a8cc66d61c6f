// Whether anything uses a definition.
import type { CodeSymbol, Edge } from "../../code/graph/graph.ts";
import { lastPartOf } from "../../code/graph/names.ts";
import type { Code } from "./code.ts";
import { isTest, seenAt } from "./code-text.ts";
import type { Trial } from "./facts.ts";
import { traceOf } from "./history.ts";
import { lossOf } from "./losses.ts";
import { type Ruling, ruled, structural } from "./ruling.ts";
import { asUse } from "./spelling.ts";
import { symbolExists } from "./symbols.ts";

const MAX_HOPS = 3;
const BY_NAME =
  /\b(?:getattr|globals|public_send|send|getMethod|GetMethod|MethodByName)\((?:self|this|\)|[:"])|\bthis\[[^\]]+\]\(/;

export const isInside = ({ path, line }: { path: string; line: number }, symbol: CodeSymbol) =>
  path === symbol.path && line >= symbol.startLine && line <= symbol.endLine;

/** The resolved ones first. Recursion is no use. */
export function usesOf(targets: readonly CodeSymbol[], { graph }: Code): Edge[] {
  return targets
    .flatMap((target) => graph.edgesTo(target).filter((edge) => edge.kind !== "imports" && !isInside(edge, target)))
    .sort((a, b) => b.resolution.localeCompare(a.resolution));
}

/** A use that passes `test`, of one of the targets or of something that uses them. */
export function indirectUse(
  targets: readonly CodeSymbol[],
  code: Code,
  test: (edge: Edge) => boolean,
): Edge | undefined {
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
export function existence(trial: Trial, symbol: string): Ruling {
  return symbolExists({ ...trial, assertion: { type: "symbol_exists", symbol } });
}

export function isUsed(trial: Trial<"has_inbound_edge">): Ruling {
  const { code, touches, assertion } = trial;
  const name = lastPartOf(assertion.symbol);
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
  const isDispatched = code.linesOf(target.path).some((line) => BY_NAME.test(line));
  return isOffered || isDispatched || targets.some(({ calledFromOutside }) => calledFromOutside)
    ? ruled("not-visible", `No code uses \`${name}\`, but a framework, a lookup by name or the package's users may.`, [
        code.evidenceOf(target),
      ])
    : structural(
        ruled("not-wired", `\`${name}\` is defined, but nothing outside tests uses it.`, [code.evidenceOf(target)]),
      );
}
