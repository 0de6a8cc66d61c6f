// TypeScript's and JavaScript's objects, classes and their members.
import { wordSet } from "../../../base/text.ts";
import { type Named, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import { type Collector, type Draft, instance, step, usedAs } from "./collector.ts";
import { RecordLiteral, type Reference } from "./scope.ts";
import { functionIn, isFunction, KEYS, undisguised, visitFunction } from "./script-functions.ts";

const CALLED_BY_RUNTIME = wordSet("constructor toString toJSON valueOf then next return");

/** Walks what a definition is set to. A function's parameters and an object's keys become its members. */
export function visitInitialiser(draft: Draft, type: Node | undefined, value: Node | undefined, file: Collector): void {
  const inner = functionIn(value) ?? (value && undisguised(value));
  file.within(draft, () => {
    const declared = type && file.visit(type);
    if (!value || !inner || !(isFunction(inner) || inner.type === "object")) {
      const held = file.visit(value);
      draft.value = declared ?? held;
      return;
    }
    visitAround(value, inner, file);
    if (isFunction(inner)) visitFunction(inner, file, draft);
    else {
      draft.value = declared;
      if (declared) draft.bases = [declared];
      file.inContainer(draft, () => visitObject(inner, file, draft));
    }
  });
}

function visitAround(node: Node, inner: Node, file: Collector): void {
  if (node === inner) return;
  for (const child of node.children) {
    if (child.start <= inner.start && child.end >= inner.end) visitAround(child, inner, file);
    else usedAs(child.field === "function" ? "calls" : "references", file.visit(child));
  }
}

/** Functions in an object are always symbols. Its other keys are only when it is `named`. */
export function visitObject(node: Node, file: Collector, named: Draft | undefined): Reference {
  const entries: Named<Reference>[] = [];
  // Whoever is handed the object can reach every key without naming it.
  const traits = { calledFromOutside: true };
  for (const entry of node.children) {
    const isShorthand = entry.type === "shorthand_property_identifier";
    const key = isShorthand ? entry : (entry.get("key") ?? entry.get("name"));
    const value = entry.get("value");
    const isMethod = entry.type === "method_definition";
    if (!key || !(isShorthand || KEYS.has(key.type))) {
      if (!isMethod) file.visit(entry);
      else {
        file.visit(key);
        visitFunction(entry, file, undefined);
      }
    } else if (isMethod || functionIn(value) || (named && !isShorthand)) {
      const draft = file.define(key.text, isMethod || functionIn(value) ? "method" : "field", entry, traits);
      if (isMethod) visitFunction(entry, file, draft, UNKNOWN, named && instance(named.reference));
      else visitInitialiser(draft, undefined, value, file);
      entries.push([key.text, draft.reference]);
    } else {
      const held = isShorthand ? file.name(key) : instance(file.visit(value));
      if (named) file.define(key.text, "field", entry, { ...traits, value: held });
      else file.use(step(UNKNOWN, `=${key.text}`), key);
      entries.push([key.text, held]);
    }
  }
  return new RecordLiteral(entries);
}

export function visitObjectType(node: Node, file: Collector): Reference {
  if (!file.current) {
    for (const member of node.children) file.block(() => file.visitChildren(member, "name"));
    return UNKNOWN;
  }
  const members = node.children.flatMap((member) => visitMember(member, file, UNKNOWN, false) ?? []);
  return new RecordLiteral(members.map(({ name, reference }) => [name, reference]));
}

function visitMember(node: Node, file: Collector, self: Reference, decorated: boolean): Draft | undefined {
  const key = node.get("name") ?? node.get("property");
  const isMethod = node.type.includes("method");
  if (!key || !KEYS.has(key.type)) {
    if (!isMethod) file.visit(node);
    else {
      file.visit(key);
      visitFunction(node, file, undefined, UNKNOWN, self);
    }
    return undefined;
  }
  const [name, modifiers, value, decorators] = [
    key.text,
    node.textBefore(key),
    node.get("value"),
    node.all("decorator"),
  ];
  const traits = {
    visible: name[0] !== "#" && !/\bprivate\s/.test(modifiers),
    calledFromOutside:
      decorated || decorators.length > 0 || CALLED_BY_RUNTIME.has(name) || /\boverride\s/.test(modifiers),
  };
  const kind = isMethod || functionIn(value) ? "method" : "field";
  const draft =
    kind === "field" && self !== UNKNOWN
      ? file.defineOnce(name, kind, node, traits)
      : file.define(name, kind, node, traits);
  file.within(draft, () => decorators.map((decorator) => file.visit(decorator)));
  const assigned = draft.value;
  if (isMethod) visitFunction(node, file, draft, UNKNOWN, self);
  else visitInitialiser(draft, node.get("type"), value, file);
  if (draft.value === UNKNOWN) draft.value = assigned ?? UNKNOWN;
  if (isMethod && /\bget\s+$/.test(modifiers)) draft.value = draft.returns ?? UNKNOWN;
  return draft;
}

export function visitClass(node: Node, file: Collector, name: string | undefined): Reference {
  const decorated = node.get("decorator") !== undefined;
  const draft = name ? file.define(name, "class", node, { calledFromOutside: decorated }) : undefined;
  const self = draft ? instance(draft.reference) : UNKNOWN;
  file.inContainer(draft, () => {
    if (!draft) file.memberScope = undefined;
    file.bind("this", self);
    const bases: Reference[] = [];
    for (const part of node.children) {
      if (part.type !== "class_heritage") {
        if (part.field !== "name" && part.field !== "body") file.visit(part);
        continue;
      }
      for (const base of part.children.flatMap((clause) =>
        clause.type.endsWith("_clause") ? clause.children : [clause],
      )) {
        const reference = file.visit(base);
        if (base.type !== "type_arguments") bases.push(usedAs("extends", reference));
      }
    }
    if (draft) draft.bases = bases;
    let previous: Node | undefined;
    for (const member of node.get("body")?.children ?? []) {
      visitMember(member, file, self, !draft || previous?.type === "decorator");
      previous = member;
    }
  });
  return draft?.reference ?? UNKNOWN;
}
