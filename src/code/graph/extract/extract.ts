import type { ParsedLanguage } from "../../languages.ts";
import {
  type Expression,
  type FileFacts,
  lastName,
  type Named,
  STEP,
  UNKNOWN,
  USE_KINDS,
  WHOLE_MODULE,
} from "../facts.ts";
import type { Syntax } from "../syntax/node.ts";
import { C_SHARP } from "./c-sharp.ts";
import { Collector, type Rules } from "./collector.ts";
import { GO } from "./go.ts";
import { JAVA } from "./java.ts";
import { PYTHON } from "./python.ts";
import { RUBY } from "./ruby.ts";
import { RUST } from "./rust.ts";
import { Link, type Reference } from "./scope.ts";
import { SCRIPT } from "./script.ts";

const RULES: Record<ParsedLanguage, Rules> = {
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
  "c-sharp": C_SHARP,
  ruby: RUBY,
};

/** Past these, the start of a chain of members and variables is forgotten. */
const MAX_EXPRESSION_LENGTH = 200;
const MAX_CHAIN = 200;

export function extractFacts({ root, damaged }: Syntax, language: ParsedLanguage): FileFacts {
  const file = new Collector(RULES[language]);
  file.visit(root);
  file.rules.finish?.(file);
  const records: Named[][] = [];
  const spell = speller(file.rules, records);
  const named = ([name, reference]: Named<Reference>): Named => [name, spell(reference)];
  const known = (reference: Reference | undefined) => {
    const expression = reference && spell(reference);
    return expression === UNKNOWN ? undefined : expression;
  };

  const indexes = new Map<Expression, number>();
  const uses: number[] = [];
  for (const use of file.uses) {
    const expression = targetOf(use, spell(use));
    if (!expression || !use.kind) continue;
    let index = indexes.get(expression);
    if (index === undefined) {
      index = indexes.size;
      indexes.set(expression, index);
    }
    uses.push(index, USE_KINDS.indexOf(use.kind), use.from, use.line);
  }

  return {
    damaged,
    packageName: file.packageName,
    definitions: file.definitions.map((draft) => ({
      name: draft.name,
      kind: draft.kind,
      parent: draft.parent,
      startLine: draft.startLine,
      endLine: draft.endLine,
      start: draft.start,
      end: draft.end,
      visible: draft.visible,
      calledFromOutside: draft.calledFromOutside,
      local: draft.local,
      value: known(draft.value),
      returns: known(draft.returns),
      bases: draft.bases?.length ? draft.bases.map(spell) : undefined,
      owner: draft.owner && spell(draft.owner),
      ownerName: draft.ownerName,
      namespace: draft.namespace,
    })),
    expressions: [...indexes.keys()],
    uses,
    exports: file.exports.map(named),
    wildcards: file.wildcards.map(spell),
    records,
  };
}

/** What a use makes an edge to, if anything. */
function targetOf({ binding, kind, continued, of }: Link, expression: Expression): Expression | undefined {
  if (of !== undefined || !binding || binding.role === "definition" || binding.role === "parameter") return expression;
  const isCall = kind === "calls" || kind === "constructs";
  if (binding.role !== "alias" && !isCall) return undefined;
  if (lastName(expression) !== undefined) return expression;
  if (expression[0] === "#" && !expression.includes(" ")) return expression;
  if (expression[0] !== "@" || expression.includes(" ") || continued) return undefined;
  return `${expression} .${kind === "references" ? WHOLE_MODULE : "default"}`;
}

/** Turns references into expressions, now that every scope is complete. */
function speller({ hoists = false }: Rules, records: Named[][]): (reference: Reference) => Expression {
  let depth = 0;

  function spellLink(link: Link): Expression {
    if (link.of !== undefined) {
      const start = spell(link.of);
      const isName = link.step[0] === "." || link.step[0] === "=";
      if (start.length > MAX_EXPRESSION_LENGTH) return isName ? `${UNKNOWN} ${link.step}` : UNKNOWN;
      if (!isName && link.step !== STEP.wrapped && start === UNKNOWN) return UNKNOWN;
      return `${start} ${link.step}`;
    }
    link.binding = link.scope?.find(link.step, link.at, link.isType, hoists);
    if (link.binding) return spell(link.binding.reference);
    const context = link.scope?.context ?? -1;
    return `$${context < 0 ? "" : context} .${link.step}`;
  }

  function spell(reference: Reference): Expression {
    if (typeof reference === "string") return reference;
    if (reference.expression !== undefined) return reference.expression;
    if (depth > MAX_CHAIN) return UNKNOWN;
    depth++;
    // What is defined by way of itself is unknown.
    reference.expression = UNKNOWN;
    if (reference instanceof Link) reference.expression = spellLink(reference);
    else {
      const entries = reference.entries.map(([name, value]): Named => [name, spell(value)]);
      const telling = entries.filter(([, value]) => value.length > 1);
      if (telling.length) reference.expression = `{${records.push(telling) - 1}`;
    }
    depth--;
    return reference.expression;
  }

  return spell;
}
