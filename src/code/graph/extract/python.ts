import { FOREIGN, STEP, UNKNOWN, wordsOf } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import {
  type Collector,
  called,
  type Draft,
  derive,
  firstChild,
  instance,
  moduleNamed,
  type Rules,
  step,
  usedAs,
} from "./collector.ts";
import { applied } from "./generics.ts";
import { Link, type Reference } from "./scope.ts";

const CALLED_BY_NAME =
  /^(?:__\w+__|main|test_?\w*|Test\w*|pytest_?\w+|set_?up\w*|tear_?down\w*|\w*handler|(?:up|down)grade|Meta|Config)$/i;
/** Decorators that register nothing. */
const INERT = /^@(?:\w+\.)?(?:staticmethod|classmethod)$/;
const PATTERNS = /^(?:pattern_list|(?:tuple|list|list_splat|dictionary_splat)_pattern|as_pattern_target|tuple|list)$/;

/** Each file's `__all__`, whose names are there for the package's users. */
const published = new WeakMap<Collector, string>();

const isVisible = (name: string) => !name.startsWith("_") || name.endsWith("__");
const selfOf = (file: Collector) => file.scope.find("<self>", 0, false, true)?.reference;

function visitDefinition(outer: Node, file: Collector): void {
  const node = outer.get("definition") ?? outer;
  const name = node.get("name")?.text ?? "";
  const decorators = outer.children.filter(({ type }) => type === "decorator");
  const container = !file.isLocal && file.current?.kind === "class" ? file.current : undefined;
  // The definition that follows its overloads stands for them all.
  if (decorators.some(({ text }) => /^@(?:\w+\.)?overload$/.test(text))) {
    visitFunction(node, undefined, container, file);
    return;
  }
  const draft = file.define(
    name,
    node.type === "class_definition" ? "class" : container ? "method" : "function",
    outer,
    {
      visible: isVisible(name),
      calledFromOutside: CALLED_BY_NAME.test(name) || decorators.some(({ text }) => !INERT.test(text)),
    },
  );
  file.within(draft, () => decorators.map((decorator) => usedAs("calls", firstChild(decorator, file))));
  if (draft.kind === "class") {
    visitClass(node, draft, file);
    return;
  }
  const has = (pattern: RegExp) => decorators.some(({ text }) => pattern.test(text));
  visitFunction(node, draft, has(/^@staticmethod/) ? undefined : container, file);
  if (has(/property$/)) draft.value = draft.returns ?? UNKNOWN;
  if (container && !draft.value) file.bind(name, draft.reference, "definition", outer.end);
}

function visitClass(node: Node, draft: Draft, file: Collector): void {
  draft.bases = file.within(draft, () =>
    (node.get("superclasses")?.children ?? []).flatMap((base) => {
      const reference = file.visit(base);
      return base.type === "keyword_argument" || /^(?:object|ABC|Generic\[.*)$/.test(base.text)
        ? []
        : [usedAs("extends", reference)];
    }),
  );
  file.inContainer(draft, () => file.visitChildren(node.get("body")));
}

function visitFunction(node: Node, draft: Draft | undefined, container: Draft | undefined, file: Collector): void {
  const parameters = node.get("parameters")?.children ?? [];
  const values = file.within(draft, () =>
    parameters.map((parameter) => {
      file.visit(parameter.get("value"));
      return file.visit(parameter.get("type"));
    }),
  );
  const returns = node.get("return_type");
  if (draft && returns) draft.returns = file.within(draft, () => file.visit(returns));
  // A method's body cannot see the names of its class's body.
  const { scope } = file;
  if (!file.isLocal && scope.outer) file.scope = scope.outer;
  file.inFunction(draft, () => {
    for (const [position, parameter] of parameters.entries()) {
      let name: Node | undefined = parameter;
      while (name && name.type !== "identifier") name = name.children[0];
      if (!name || !container || position > 0) file.parameter(name, parameter, values[position] ?? UNKNOWN);
      else {
        const self = instance(container.reference);
        file.bind(name.text, self);
        file.bind("<self>", self);
      }
    }
    file.visit(node.get("body"));
  });
  file.scope = scope;
}

function assign(target: Node | undefined, value: Reference, statement: Node, since: number, file: Collector): void {
  if (!target) return;
  if (PATTERNS.test(target.type)) {
    const part = target.type === "as_pattern_target" ? value : UNKNOWN;
    for (const child of target.children) assign(child, part, statement, since, file);
  } else if (target.type === "identifier") assignName(target, value, statement, since, file);
  else {
    const [object, attribute, self] = [target.get("object"), target.get("attribute"), selfOf(file)];
    const isOwn =
      object?.type === "identifier" && self && file.scope.find(object.text, 0, false, true)?.reference === self;
    if (isOwn && attribute && self instanceof Link) {
      const traits = {
        parent: Number(String(self.of).slice(1)),
        local: false,
        value,
        visible: isVisible(attribute.text),
      };
      if (file.defineOnce(attribute.text, "field", statement, traits).start === statement.start) return;
    }
    file.visit(target);
  }
}

function assignName(
  target: Node,
  value: Reference,
  statement: Node,
  since: number,
  file: Collector,
): Draft | undefined {
  const name = target.text;
  if (file.scope.bindings?.get(name)?.role === "alias") file.name(target);
  else if (file.isLocal || statement.type !== "assignment") file.bind(name, instance(value), "variable", since);
  else {
    const kind = file.current ? "field" : name === name.toUpperCase() ? "constant" : "variable";
    const calledFromOutside = CALLED_BY_NAME.test(name) || (file.current?.calledFromOutside ?? false);
    const draft = file.defineOnce(name, kind, statement, { value, visible: isVisible(name), calledFromOutside });
    if (file.current) file.bind(name, draft.reference, "definition", since);
    return draft;
  }
  return undefined;
}

function visitAssignment(node: Node, file: Collector): Reference {
  const [left, type] = [node.get("left"), node.get("type")];
  const draft =
    !file.isLocal && left?.type === "identifier" ? assignName(left, UNKNOWN, node, node.end, file) : undefined;
  const [declared, held] = file.within(draft, () => [file.visit(type), file.visit(node.get("right"))] as const);
  if (left?.text === "__all__") published.set(file, node.text);
  const value = type ? declared : held;
  if (!draft) assign(left, value, node, node.end, file);
  else if (draft.value === UNKNOWN) draft.value = value;
  return held;
}

function visitImport(node: Node, file: Collector): void {
  const from = node.get("module_name")?.text.replace(/[\s\\]/g, "");
  if (from && node.ofType("wildcard_import")) file.wildcards.push(moduleNamed(from));
  for (const entry of node.all("name")) {
    const [path, alias] = [(entry.get("name") ?? entry).text.replace(/[\s\\]/g, ""), entry.get("alias")?.text];
    const local = alias ?? path.replace(/\..*/, "");
    const target = from
      ? file.use(step(moduleNamed(from), `.${path}`), entry, "imports")
      : moduleNamed(alias ? path : local);
    file.bind(local, target, "alias");
    if (file.scope === file.top) file.exports.push([local, target]);
  }
}

/** An annotation, in which a string is a name and a subscript gives type arguments. */
function visitType(node: Node | undefined, file: Collector): Reference {
  if (!node) return UNKNOWN;
  const [first, ...rest] = node.children;
  if (node.type === "type") return visitType(first, file);
  if (node.type === "string") {
    const name = /^["']([A-Z]\w{0,40})["']$/.exec(node.text)?.[1];
    return name ? file.use(file.lookUp(name), node) : UNKNOWN;
  }
  if (node.type === "binary_operator" || node.type === "union_type") {
    const types = node.children.filter(({ text }) => text !== "None").map((type) => visitType(type, file));
    return (types.length === 1 && types[0]) || UNKNOWN;
  }
  if (node.type !== "generic_type" && node.type !== "subscript") return file.visit(node);
  const base = file.visit(first);
  if (first?.text.endsWith("Literal")) return FOREIGN;
  const types = (node.ofType("type_parameter")?.children ?? rest).map((type) => visitType(type, file));
  return first?.text.endsWith("Optional") ? (types[0] ?? UNKNOWN) : applied(base, types);
}

export const PYTHON: Rules = {
  hoists: true,
  finish(file) {
    const names = new Set(wordsOf(published.get(file) ?? ""));
    for (const draft of file.definitions) draft.calledFromOutside ||= draft.parent < 0 && names.has(draft.name);
  },
  values: {
    identifier: (node, file) => file.name(node),
    dotted_name: (node, file) =>
      node.children.reduce<Reference | undefined>(
        (of, part) => (of ? file.member(of, part) : file.name(part)),
        undefined,
      ) ?? UNKNOWN,
    attribute: (node, file) => file.member(file.visit(node.get("object")), node.get("attribute")),
    type: visitType,
    assignment: visitAssignment,
    "await parenthesized_expression": firstChild,
    "list set": (node, file) => derive(firstChild(node, file), STEP.wrapped),
    subscript: (node, file) => derive(firstChild(node, file), STEP.element),
    string(node, file) {
      file.visitChildren(node);
      return FOREIGN;
    },
    call(node, file) {
      const target = node.get("function");
      if (target?.type === "identifier" && target.text === "super") return derive(selfOf(file) ?? UNKNOWN, STEP.base);
      const callee = file.visit(target);
      const list = node.get("arguments");
      for (const argument of list?.type === "argument_list" ? list.children : [list]) {
        const keyword = argument?.type === "keyword_argument" ? argument.get("name") : undefined;
        if (keyword) file.use(step(callee, `=${keyword.text}`), keyword);
        file.visit(argument);
      }
      const [, attribute] = /^(?:get|has)attr$|\bobject$/.test(target?.text ?? "") ? (list?.children ?? []) : [];
      if (attribute && /^["']\w{1,30}["']$/.test(attribute.text))
        file.member(UNKNOWN, attribute, attribute.text.slice(1, -1));
      return called(callee);
    },
  },
  statements: {
    "function_definition class_definition decorated_definition": visitDefinition,
    lambda: (node, file) => visitFunction(node, undefined, undefined, file),
    "import_statement import_from_statement": visitImport,
    future_import_statement() {},
    keyword_argument: (node, file) => void file.visit(node.get("value")),
    "for_statement for_in_clause"(node, file) {
      const element = derive(file.visit(node.get("right")), STEP.element);
      assign(node.get("left"), element, node, node.type === "for_statement" ? node.start : -1, file);
      file.visitChildren(node, "left", "right");
    },
    "list_comprehension set_comprehension dictionary_comprehension generator_expression": (node, file) =>
      void file.block(() => file.visitChildren(node)),
    as_pattern: (node, file) => assign(node.get("alias"), file.visit(node.children[0]), node, node.end, file),
    named_expression: (node, file) => assign(node.get("name"), file.visit(node.get("value")), node, node.end, file),
    "global_statement nonlocal_statement"(node, file) {
      for (const { text } of file.isLocal ? node.children : []) {
        const outer = file.lookUp(text);
        outer.scope = node.type === "global_statement" ? file.top : file.scope.outer;
        file.bind(text, outer, "alias");
      }
    },
    return_statement(node, file) {
      const value = file.visit(node.children[0]);
      if (file.returnsTo && value !== UNKNOWN) file.returnsTo.returns ??= value;
    },
    type_alias_statement(node, file) {
      const draft = file.define(/^\w*/.exec(node.get("left")?.text ?? "")?.[0] ?? "", "type", node);
      draft.value = file.within(draft, () => file.visit(node.get("right")));
    },
  },
};
