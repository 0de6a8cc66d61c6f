import { FOREIGN, GLOBAL, GLOBAL_USING, STEP, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import { declareVariable, defineDeclared, globalPath, thisOf, visitType } from "./class-based.ts";
import {
  type Collector,
  called,
  type Draft,
  derive,
  firstChild,
  instance,
  lastChild,
  type Rules,
  scoped,
  step,
  usedAs,
} from "./collector.ts";
import { applied } from "./generics.ts";
import { Link, type Reference } from "./scope.ts";

const DECLARED = /^(?:modifier|attribute_list)$/;

/** Types are plain identifiers here, so only the place says that a variable of the same name is not meant. */
function typeOf(node: Node | undefined, file: Collector): Reference {
  return node?.type === "identifier" ? file.name(node, true) : file.visit(node);
}

function memberOf(of: Reference, name: Node | undefined, file: Collector): Reference {
  file.visit(name?.ofType("type_argument_list"));
  return file.member(of, name?.type === "generic_name" ? name.children[0] : name);
}

function visitParameters(
  list: Node | undefined,
  file: Collector,
  declare: (name: Node, node: Node, type: Reference) => void,
): void {
  if (list?.type === "implicit_parameter") declare(list, list, UNKNOWN);
  // A `params` array has no node of its own.
  for (const parameter of list ? [...list.children.filter(({ type }) => type === "parameter"), list] : []) {
    const name = parameter.get("name");
    if (!name) continue;
    if (parameter !== list) file.visitChildren(parameter, "name", "type");
    declare(name, parameter === list ? name : parameter, typeOf(parameter.get("type"), file));
  }
}

function visitFunction(node: Node, draft: Draft | undefined, file: Collector): void {
  file.inFunction(draft, () => {
    const returns = typeOf(node.get("returns") ?? node.get("type"), file);
    if (draft) draft[draft.kind === "method" || draft.kind === "function" ? "returns" : "value"] = returns;
    visitParameters(node.get("parameters"), file, (name, parameter, type) => file.parameter(name, parameter, type));
    for (const part of node.children) {
      if (!DECLARED.test(part.type) && !/^(?:name|returns|type|parameters)$/.test(part.field)) file.visit(part);
    }
  });
}

function visitArguments(list: Node | undefined, callee: Reference, file: Collector): void {
  for (const argument of list?.children ?? []) {
    const name = argument.get("name");
    if (name) file.use(step(callee, `=${name.text}`), name);
    file.visitChildren(argument, "name");
  }
}

function visitCreation(node: Node, file: Collector): Reference {
  const type = usedAs("constructs", typeOf(node.get("type"), file));
  visitArguments(node.ofType("argument_list"), type, file);
  for (const entry of node.ofType("initializer_expression")?.children ?? []) {
    const key = entry.type === "assignment_expression" ? entry.get("left") : undefined;
    if (key?.type === "identifier") file.use(step(type, `=${key.text}`), key);
    file.visit(key?.type === "identifier" ? entry.get("right") : entry);
  }
  return instance(type);
}

function visitVariables(node: Node, field: Node | undefined, file: Collector): void {
  const type = node.get("type");
  for (const declarator of node.children.filter((child) => child !== type)) {
    const name = declarator.get("name");
    const draft = name && field && defineDeclared(name, "field", field, file);
    file.within(draft, () => {
      const [declared, held = UNKNOWN] = [typeOf(type, file), file.visitChildren(declarator, "name").at(-1)];
      if (declarator.children.at(-1)?.type === "implicit_object_creation_expression") usedAs("constructs", declared);
      if (draft) draft.value = declared;
      else declareVariable(name, type, declared, held, file);
    });
  }
}

export const C_SHARP: Rules = {
  implicitReceiver: true,
  values: {
    identifier: (node, file) => file.name(node),
    "predefined_type string_literal": () => FOREIGN,
    generic_name: (node, file) =>
      applied(typeOf(node.children[0], file), file.visitChildren(node.ofType("type_argument_list"))),
    qualified_name: (node, file) => memberOf(typeOf(node.get("qualifier"), file), node.get("name"), file),
    alias_qualified_name: (node, file) => memberOf(GLOBAL, node.get("name"), file),
    member_access_expression(node, file) {
      const [receiver, name] = [node.get("expression"), node.get("name")];
      if (receiver || !name) return memberOf(file.visit(receiver), name, file);
      return memberOf(
        node.textBefore(name).startsWith("base") ? derive(thisOf(file), STEP.base) : thisOf(file),
        name,
        file,
      );
    },
    conditional_access_expression(node, file) {
      const [receiver, binding] = [file.visit(node.get("condition")), node.ofType("member_binding_expression")];
      if (!binding) file.visitChildren(node, "condition");
      return memberOf(receiver, binding?.get("name"), file);
    },
    invocation_expression(node, file) {
      const target = node.get("function");
      const isGeneric = target?.type === "generic_name";
      if (isGeneric) file.visit(target.ofType("type_argument_list"));
      const callee = file.visit(isGeneric ? target.children[0] : target);
      visitArguments(node.get("arguments"), callee, file);
      return called(callee);
    },
    "object_creation_expression implicit_object_creation_expression": visitCreation,
    "nullable_type await_expression parenthesized_expression postfix_unary_expression primary_constructor_base_type":
      firstChild,
    cast_expression: (node, file) => instance(firstChild(node, file)),
    as_expression: (node, file) => instance(lastChild(node, file)),
    array_type: (node, file) => derive(firstChild(node, file), STEP.wrapped),
    element_access_expression: (node, file) => derive(firstChild(node, file), STEP.element),
  },
  statements: {
    using_directive(node, file) {
      const [alias, target] = [
        node.get("name"),
        globalPath(node.children.at(-1)?.text.replace(/[^\w.:<].*/s, "") ?? ""),
      ];
      if (node.text.startsWith("global")) file.exports.push(["", step(UNKNOWN, `.${GLOBAL_USING}`)]);
      if (!alias) file.wildcards.push(target);
      else if (target instanceof Link) file.bind(alias.text, file.use(target, node, "imports"), "alias");
    },
    "namespace_declaration file_scoped_namespace_declaration"(node, file) {
      const outer = file.packageName;
      file.packageName = [outer, node.get("name")?.text.replace(/\s/g, "")].filter(Boolean).join(".");
      file.visitChildren(node, "name");
      if (node.get("body")) file.packageName = outer;
    },
    "class_declaration struct_declaration record_declaration interface_declaration enum_declaration delegate_declaration"(
      node,
      file,
    ) {
      const heritage = node.ofType("base_list")?.children ?? [];
      visitType(
        node,
        heritage.filter(({ type }) => type !== "argument_list"),
        file,
        () => {
          visitParameters(node.ofType("parameter_list"), file, (name, parameter, value) => {
            file.define(name.text, "field", parameter, { value, calledFromOutside: node.type !== "class_declaration" });
          });
          for (const part of [...node.children, ...heritage.filter(({ type }) => type === "argument_list")]) {
            if (part.field !== "name" && !DECLARED.test(part.type) && !/^(?:base|parameter)_list$/.test(part.type))
              file.visit(part);
          }
        },
      );
    },
    "method_declaration constructor_declaration destructor_declaration local_function_statement property_declaration event_declaration"(
      node,
      file,
    ) {
      const name = node.get("name");
      const kind = /^(?:property|event)_/.test(node.type)
        ? "field"
        : node.type.startsWith("local")
          ? "function"
          : "method";
      visitFunction(node, name && defineDeclared(name, kind, node, file), file);
    },
    "lambda_expression anonymous_method_expression operator_declaration conversion_operator_declaration indexer_declaration":
      (node, file) => visitFunction(node, undefined, file),
    "field_declaration event_field_declaration"(node, file) {
      const variables = node.ofType("variable_declaration");
      if (variables) visitVariables(variables, node, file);
    },
    variable_declaration: (node, file) => visitVariables(node, undefined, file),
    enum_member_declaration(node, file) {
      const name = node.get("name");
      file.within(name && defineDeclared(name, "constant", node, file), () => file.visit(node.get("value")));
    },
    foreach_statement(node, file) {
      const [declared, held] = [typeOf(node.get("type"), file), derive(file.visit(node.get("right")), STEP.element)];
      file.block(() => {
        declareVariable(node.get("left"), node.get("type"), declared, held, file);
        file.visit(node.get("body"));
      });
    },
    "catch_declaration declaration_expression declaration_pattern": (node, file) =>
      declareVariable(node.get("name"), node.get("type"), typeOf(node.get("type"), file), UNKNOWN, file),
    type_parameter: (node, file) => file.bind(node.get("name")?.text ?? "", UNKNOWN, "type-variable"),
    attribute(node, file) {
      const name = node.get("name");
      if (name?.type === "identifier") file.use(file.lookUp(`${name.text}Attribute`), name);
      file.visitChildren(node);
    },
    "block for_statement using_statement catch_clause switch_section switch_expression_arm": scoped,
  },
};
