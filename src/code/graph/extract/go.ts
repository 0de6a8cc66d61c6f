import { FOREIGN, STEP, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import {
  type Collector,
  called,
  type Draft,
  derive,
  firstChild,
  instance,
  lastChild,
  moduleNamed,
  type Rules,
  scoped,
  step,
  usedAs,
} from "./collector.ts";
import { Link, type Reference } from "./scope.ts";

const ENTRY_POINT = /^(?:main|init|_|(?:Test|Benchmark|Fuzz|Example)\w*)$/;

const isExported = (name: string) => /^\p{Lu}/u.test(name);

function visitFunction(node: Node, draft: Draft | undefined, file: Collector): Reference {
  return file.inFunction(draft, () => {
    file.visit(node.get("type_parameters"));
    const receiver = node.get("receiver")?.children[0];
    if (receiver && draft?.owner) file.bind(receiver.get("name")?.text ?? "", instance(draft.owner));
    for (const parameter of node.get("parameters")?.children ?? []) {
      const type = file.visit(parameter.get("type"));
      const value = parameter.type.startsWith("variadic") ? derive(type, STEP.wrapped) : type;
      for (const name of parameter.all("name")) file.parameter(name, parameter, value);
    }
    const result = node.get("result");
    const results = (result?.type === "parameter_list" ? result.children : [result]).map((part) => {
      const type = file.visit(part === result ? part : part?.get("type"));
      for (const name of part === result ? [] : (part?.all("name") ?? [])) file.bind(name.text, instance(type));
      return type;
    });
    if (draft) draft.returns = results[0];
    file.visit(node.get("body"));
    return derive(results[0] ?? UNKNOWN, STEP.wrapped);
  });
}

/** The name in `*T`, `T[U]` or `pkg.T`. */
function typeName(type: Node | undefined): Node | undefined {
  return !type || type.type === "type_identifier" ? type : typeName(type.get("name") ?? type.children[0]);
}

function visitTypeDeclaration(node: Node, file: Collector): void {
  const [name = "", type] = [node.get("name")?.text, node.get("type")];
  const isStruct = type?.type === "struct_type";
  const draft = file.define(name, isStruct ? "class" : "type", node, { visible: isExported(name) });
  file.inContainer(draft, () => {
    file.visit(node.get("type_parameters"));
    if (isStruct || type?.type === "interface_type") {
      draft.bases = [];
      for (const member of (isStruct ? type.children[0] : type)?.children ?? []) visitMember(member, draft, file);
    } else draft.value = file.visit(type);
  });
}

function visitMember(node: Node, container: Draft, file: Collector): void {
  const names = node.all("name");
  if (names.length === 0) container.bases?.push(usedAs("extends", firstChild(node, file)));
  for (const { text } of names) {
    // A tag means that an encoder reads the field.
    const traits = { visible: isExported(text), calledFromOutside: node.get("tag") !== undefined || text === "_" };
    const draft = file.define(text, node.type === "method_elem" ? "method" : "field", node, traits);
    if (draft.kind === "method") visitFunction(node, draft, file);
    else draft.value = file.within(draft, () => file.visit(node.get("type")));
  }
}

function visitSpec(node: Node, file: Collector): void {
  const [type, values] = [node.get("type"), node.get("value")?.children ?? []];
  node.all("name").forEach(({ text }, position) => {
    const kind = node.type === "const_spec" ? "constant" : "variable";
    const draft =
      file.isLocal || text === "_" ? undefined : file.define(text, kind, node, { visible: isExported(text) });
    const [declared, held] = file.within(draft, () => [file.visit(type), file.visit(values[position])] as const);
    if (draft) draft.value = type ? declared : held;
    else if (text !== "_") file.bind(text, instance(type ? declared : held), "variable", node.end);
  });
}

/** `type` is that of the literal, whose elements may leave theirs out. */
function visitLiteral(node: Node | undefined, type: Reference, file: Collector): void {
  const element = type instanceof Link && type.step === STEP.wrapped ? type.of : undefined;
  for (const entry of node?.children ?? []) {
    const key = entry.get("key")?.children[0];
    if (key?.type !== "identifier" || element) file.visit(key);
    else file.use(step(type, `=${key.text}`), key);
    const value = (entry.get("value") ?? entry).children[0];
    if (value?.type === "literal_value") visitLiteral(value, element ?? UNKNOWN, file);
    else file.visit(value);
  }
}

function declare(names: Node | undefined, values: readonly Reference[], since: number, file: Collector): void {
  names?.children.forEach((name, position) => {
    const value = values[position] ?? UNKNOWN;
    // `:=` only assigns to a name that this scope has already.
    if (name.type !== "identifier" || file.scope.bindings?.has(name.text)) file.visit(name);
    else file.bind(name.text, instance(value), "variable", since);
  });
}

export const GO: Rules = {
  values: {
    "identifier package_identifier": (node, file) => file.name(node),
    type_identifier: (node, file) => (node.text === "any" ? UNKNOWN : file.name(node, true)),
    "interpreted_string_literal raw_string_literal": () => FOREIGN,
    selector_expression: (node, file) => file.member(file.visit(node.get("operand")), node.get("field")),
    qualified_type(node, file) {
      const name = node.get("package");
      return file.member(name ? file.name(name, true) : UNKNOWN, node.get("name"));
    },
    "pointer_type parenthesized_type parenthesized_expression generic_type type_elem slice_expression": firstChild,
    "type_conversion_expression type_instantiation_expression": firstChild,
    unary_expression: (node, file) =>
      node.text.startsWith("<-") ? derive(firstChild(node, file), STEP.element) : firstChild(node, file),
    type_assertion_expression: (node, file) => instance(lastChild(node, file)),
    "slice_type array_type implicit_length_array_type map_type channel_type": (node, file) =>
      derive(lastChild(node, file), STEP.wrapped),
    index_expression: (node, file) => derive(firstChild(node, file), STEP.element),
    "func_literal function_type method_elem": (node, file) => visitFunction(node, undefined, file),
    call_expression(node, file) {
      const target = node.get("function");
      const callee = target?.type === "index_expression" ? firstChild(target, file) : file.visit(target);
      file.visit(node.get("type_arguments"));
      const [first = UNKNOWN] = file.visitChildren(node.get("arguments"));
      return target?.type === "identifier" && /^(?:new|make|append)$/.test(target.text)
        ? instance(first)
        : called(callee);
    },
    composite_literal(node, file) {
      const type = usedAs("constructs", file.visit(node.get("type")));
      visitLiteral(node.get("body"), type, file);
      return instance(type);
    },
  },
  statements: {
    package_clause(node, file) {
      file.packageName = node.children[0]?.text ?? "";
    },
    import_spec(node, file) {
      const path = node.get("path")?.text.slice(1, -1) ?? "";
      const name = node.get("name")?.text ?? path.replace(/[/.]v\d+$/, "").replace(/^.*\/(?:go-)?|-go$/g, "");
      if (name === ".") file.wildcards.push(moduleNamed(path));
      else if (name !== "_") file.bind(name, moduleNamed(path), "alias");
      // A package need not be named as its folder is.
      if (!node.get("name")) file.exports.push(["", moduleNamed(path)]);
    },
    "function_declaration method_declaration"(node, file) {
      const name = node.get("name")?.text ?? "";
      const ownerName = typeName(node.get("receiver")?.children[0]?.get("type"))?.text;
      const draft = file.define(name, ownerName ? "method" : "function", node, {
        visible: isExported(name),
        // Any exported method may satisfy an interface of another module.
        calledFromOutside: ownerName ? isExported(name) : ENTRY_POINT.test(name),
        owner: ownerName && file.lookUp(ownerName),
        ownerName,
      });
      visitFunction(node, draft, file);
    },
    "type_spec type_alias": visitTypeDeclaration,
    "const_spec var_spec": visitSpec,
    type_parameter_declaration(node, file) {
      const bound = node.get("type");
      const type = bound ? firstChild(bound, file) : UNKNOWN;
      for (const { text } of node.all("name")) file.bind(text, instance(type), "type-variable");
    },
    "block if_statement for_statement expression_switch_statement expression_case default_case communication_case":
      scoped,
    short_var_declaration: (node, file) =>
      declare(node.get("left"), file.visitChildren(node.get("right")), node.end, file),
    receive_statement: (node, file) => declare(node.get("left"), [file.visit(node.get("right"))], node.end, file),
    range_clause: (node, file) =>
      declare(node.get("left"), [UNKNOWN, derive(file.visit(node.get("right")), STEP.element)], node.end, file),
    type_switch_statement(node, file) {
      const alias = node.get("alias")?.text ?? "";
      file.block(() => {
        for (const part of node.children.filter(({ field }) => field !== "alias")) {
          if (!part.type.endsWith("_case")) file.visit(part);
          else {
            file.block(() => {
              const types = part.all("type").map((type) => file.visit(type));
              file.bind(alias, types.length === 1 && types[0] ? instance(types[0]) : UNKNOWN);
              file.visitChildren(part, "type");
            });
          }
        }
      });
    },
  },
};
