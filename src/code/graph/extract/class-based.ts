// What Java and C# have in common.
import { GLOBAL, UNKNOWN } from "../facts.ts";
import type { SymbolKind } from "../graph.ts";
import type { Node } from "../syntax/node.ts";
import { type Collector, type Draft, instance, step, usedAs } from "./collector.ts";
import type { Reference } from "./scope.ts";

/** Entry points, and what the runtime, serialisers and frameworks find by name. */
const CALLED_BY_NAME =
  /^(?:[mM]ain|(?:get|set|is)[A-Z]\w*|test\w*|Configure\w*|Invoke(?:Async)?|On[A-Z]\w*|Dispose|serialVersionUID)$/;
const HOLDS_ENTRY_POINTS = /[@[]\w{0,30}(?:Test|Fact|Theory|Benchmark)| [mM]ain\(|\(\s*this \w/;
const ANNOTATION = /@\w|^\[|\boverride\b/;

/** `declaration` carries the modifiers, and may declare several names. */
export function defineDeclared(name: Node, kind: SymbolKind, declaration: Node, file: Collector): Draft {
  const modifiers = declaration.children.filter(({ type }) => /^(?:modifiers?|attribute_list)$/.test(type));
  const words = modifiers.map(({ text }) => text).join(" ");
  const container = file.isLocal ? undefined : file.current;
  const isConstant = kind === "field" && /\bconst\b|\bstatic\b.*\b(?:final|readonly)\b/.test(words);
  const isPrivate = /\bprivate\b/.test(words);
  // An annotated class hands its public methods and its fields to a framework.
  const inherits = !!container?.calledFromOutside && (kind === "field" || !isPrivate);
  const draft = file.define(name.text, isConstant ? "constant" : kind, declaration, {
    visible: !isPrivate,
    calledFromOutside:
      inherits ||
      ANNOTATION.test(words) ||
      CALLED_BY_NAME.test(name.text) ||
      /structor_|^property_/.test(declaration.type) ||
      (kind === "method" && file.isLocal),
    namespace: file.current ? undefined : file.packageName || undefined,
  });
  file.within(draft, () => modifiers.map((modifier) => file.visit(modifier)));
  return draft;
}

export function visitType(node: Node, bases: readonly Node[], file: Collector, visitRest: () => void): void {
  const name = node.get("name");
  if (!name) return;
  const draft = defineDeclared(name, /^(?:class|struct|record)_/.test(node.type) ? "class" : "type", node, file);
  file.inContainer(draft, () => {
    file.bind("this", instance(draft.reference));
    draft.bases = bases.map((base) => usedAs("extends", file.visit(base)));
    visitRest();
  });
  // Nothing need name a class of tests, of entry points or of extension methods.
  draft.calledFromOutside ||= HOLDS_ENTRY_POINTS.test(node.text);
}

export function thisOf(file: Collector): Reference {
  return file.scope.find("this", 0, false, false)?.reference ?? UNKNOWN;
}

/** A full name such as `a.b.C`. */
export function globalPath(path: string): Reference {
  return path
    .replace(/^global::|<.*|\s/gs, "")
    .split(".")
    .reduce<Reference>((of, name) => step(of, `.${name}`), GLOBAL);
}

/** `var` takes the type of its value. */
export function declareVariable(
  name: Node | undefined,
  type: Node | undefined,
  declared: Reference,
  held: Reference,
  file: Collector,
): void {
  if (name) file.bind(name.text, instance(type && type.text !== "var" ? declared : held), "variable", name.start);
}
