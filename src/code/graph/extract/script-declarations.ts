// TypeScript's and JavaScript's functions, classes, variables and objects.
import { wordSet } from "../../../base/text.ts";
import { type Named, STEP, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import { type Collector, type Draft, derive, instance, type Rules, step, usedAs } from "./collector.ts";
import { RecordLiteral, type Reference } from "./scope.ts";

const FUNCTIONS = wordSet("arrow_function function_expression generator_function method_definition");
/** They return a function that stands for the one they are given. */
const WRAPPERS = /(?:^|\.)(?:useCallback|memo|forwardRef|observer|debounce|throttle|cache|memoize)$/;
const DISGUISES = wordSet("parenthesized_expression as_expression satisfies_expression non_null_expression");
const CALLED_BY_RUNTIME = wordSet("constructor toString toJSON valueOf then next return");
const KEYS = wordSet("property_identifier private_property_identifier");

export const isFunction = (node: Node): boolean => FUNCTIONS.has(node.type);

function undisguised(node: Node): Node {
  return DISGUISES.has(node.type) && node.children[0] ? undisguised(node.children[0]) : node;
}

/** `given` is what its first parameter holds, if it does not say. */
export function visitFunction(
  node: Node,
  file: Collector,
  draft: Draft | undefined,
  given: Reference = UNKNOWN,
  self?: Reference,
): Reference {
  return file.inFunction(draft, () => {
    if (self || node.type !== "arrow_function") file.bind("this", self ?? UNKNOWN);
    const ownName = node.type === "function_expression" ? node.get("name") : undefined;
    if (ownName) file.bind(ownName.text, draft?.reference ?? UNKNOWN, draft ? "definition" : "variable");
    file.visit(node.get("type_parameters"));
    const lone = node.get("parameter");
    (lone ? [lone] : (node.get("parameters")?.children ?? [])).forEach((parameter, position) => {
      visitParameter(parameter, position === 0 ? given : UNKNOWN, file);
    });
    const declared = node.get("return_type") ?? node.get("type");
    let returns = declared && file.visit(declared);
    if (draft) draft.returns = returns;
    const body = node.get("body");
    if (body?.type === "statement_block") file.visitChildren(body);
    else {
      const value = file.visit(body);
      returns ??= value;
    }
    if (draft) draft.returns ??= returns;
    return draft?.reference ?? (returns && returns !== UNKNOWN ? derive(returns, STEP.wrapped) : UNKNOWN);
  });
}

function visitParameter(node: Node, given: Reference, file: Collector): void {
  const pattern = node.get("pattern");
  if (!pattern) {
    bindPattern(node, given, file, (name, value) => file.parameter(name, name, value));
    return;
  }
  const [type, fallback] = [node.get("type"), node.get("value")];
  const [declared, assumed] = [file.visit(type), file.visit(fallback)];
  for (const decorator of node.all("decorator")) file.visit(decorator);
  const value = type ? declared : fallback?.type === "new_expression" ? assumed : given;
  const modifiers = node.textBefore(pattern);
  if (file.returnsTo?.name === "constructor" && /\b(?:private|protected|public|readonly)\s+$/.test(modifiers)) {
    const traits = { parent: file.returnsTo.parent, local: false, value, visible: !modifiers.includes("private") };
    file.bind(pattern.text, file.defineOnce(pattern.text, "field", node, traits).reference, "parameter");
  } else bindPattern(pattern, value, file, (name, held) => file.parameter(name, name === pattern ? node : name, held));
}

/** Calls `bind` for each name in a pattern, with the part of `value` that it takes. */
export function bindPattern(
  pattern: Node | undefined,
  value: Reference,
  file: Collector,
  bind: (name: Node, value: Reference) => void,
): void {
  if (!pattern) return;
  switch (pattern.type) {
    case "identifier":
      bind(pattern, value);
      break;
    case "shorthand_property_identifier_pattern":
      bind(pattern, file.member(value, pattern));
      break;
    case "pair_pattern": {
      const key = pattern.get("key");
      bindPattern(
        pattern.get("value"),
        key && KEYS.has(key.type) ? file.member(value, key) : instance(file.visit(key)),
        file,
        bind,
      );
      break;
    }
    case "assignment_pattern":
    case "object_assignment_pattern":
      file.visit(pattern.get("right"));
      bindPattern(pattern.get("left"), value, file, bind);
      break;
    case "object_pattern":
    case "rest_pattern":
      for (const part of pattern.children)
        bindPattern(part, part.type === "rest_pattern" ? instance(value) : value, file, bind);
      break;
    case "array_pattern":
      for (const part of pattern.children) bindPattern(part, UNKNOWN, file, bind);
      break;
    default:
      file.visit(pattern);
  }
}

/** The function that a value is, perhaps inside a wrapper such as `useCallback`. */
export function functionIn(value: Node | undefined): Node | undefined {
  const inner = value && undisguised(value);
  if (!inner || isFunction(inner)) return inner;
  const callee = inner.type === "call_expression" ? inner.get("function") : undefined;
  const isWrapper = callee && callee.end - callee.start < 40 && WRAPPERS.test(callee.text);
  return isWrapper ? functionIn(inner.get("arguments")?.children[0]) : undefined;
}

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

function visitDeclarator(
  node: Node,
  isConstant: boolean,
  file: Collector,
  imported: (value: Node) => Reference | undefined,
): void {
  const [name, type, value] = [node.get("name"), node.get("type"), node.get("value")];
  const module = value && imported(value);
  const kind = isConstant ? "constant" : "variable";
  if (module) {
    bindPattern(name, module, file, (local, held) => file.bind(local.text, usedAs("imports", held), "alias"));
  } else if (name?.type === "identifier" && value?.type === "class") visitClass(value, file, name.text);
  else if (name?.type === "identifier" && (functionIn(value) || !file.isLocal)) {
    visitInitialiser(file.define(name.text, functionIn(value) ? "function" : kind, node), type, value, file);
  } else {
    const [declared, held] = [file.visit(type), file.visit(value)];
    bindPattern(name, type ? instance(declared) : held, file, (local, part) => {
      if (file.isLocal) file.bind(local.text, part);
      else file.define(local.text, kind, node, { value: part });
    });
  }
}

export function visitVariables(node: Node, file: Collector, imported: (value: Node) => Reference | undefined): void {
  const isConstant = node.children[0] !== undefined && node.textBefore(node.children[0]).startsWith("const");
  for (const declarator of node.children) visitDeclarator(declarator, isConstant, file, imported);
}

function alternativesOf(type: Node | undefined): Node[] {
  if (!type) return [];
  return /^(?:union|intersection|parenthesized)_type$/.test(type.type) ? type.children.flatMap(alternativesOf) : [type];
}

const nameOf = (node: Node) => node.get("name")?.text ?? "";

export const DECLARATIONS: Rules["statements"] = {
  "function_declaration generator_function_declaration function_signature"(node, file) {
    const name = nameOf(node);
    const last = file.definitions.findLast((draft) => draft.parent === (file.current?.index ?? -1));
    // Overloads are one function.
    const isOverload = last?.name === name && last.kind === "function" && !file.isLocal;
    if (isOverload) Object.assign(last, { end: node.end, endLine: node.endLine });
    visitFunction(
      node,
      file,
      isOverload ? last : file.define(name, "function", node, { calledFromOutside: name === "main" }),
    );
  },
  "class_declaration abstract_class_declaration": (node, file) => void visitClass(node, file, nameOf(node)),
  "interface_declaration type_alias_declaration"(node, file) {
    const draft = file.define(nameOf(node), "type", node);
    file.inContainer(draft, () => {
      file.visit(node.get("type_parameters"));
      const bases = file.visitChildren(node.ofType("extends_type_clause")).map((base) => usedAs("extends", base));
      const parts = alternativesOf(node.get("value") ?? node.get("body"));
      for (const part of parts) {
        if (part.type === "object_type" || part.type === "interface_body") visitObjectType(part, file);
        else if (parts.length === 1) draft.value = file.visit(part);
        else if (part.type !== "literal_type") bases.push(file.visit(part));
      }
      draft.bases = bases;
    });
  },
  enum_declaration(node, file) {
    file.inContainer(file.define(nameOf(node), "type", node), () => {
      for (const member of node.get("body")?.children ?? []) {
        const key = member.get("name") ?? member;
        if (KEYS.has(key.type)) file.define(key.text, "constant", member);
        file.visit(member.get("value"));
      }
    });
  },
  "internal_module module"(node, file) {
    const name = node.get("name");
    const isAmbient = name?.type === "string";
    const draft = file.define(isAmbient ? "module" : ((name?.get("property") ?? name)?.text ?? ""), "module", node, {
      calledFromOutside: isAmbient,
    });
    const first = file.definitions.length;
    file.inContainer(draft, () => {
      file.visitChildren(node.get("body"));
      for (const member of file.definitions.slice(first)) {
        if (member.parent === draft.index) file.bind(member.name, member.reference, "definition");
      }
    });
  },
};
