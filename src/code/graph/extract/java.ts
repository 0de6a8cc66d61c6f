import { FOREIGN, STEP, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import { declareVariable, defineDeclared, globalPath, thisOf, visitType } from "./class-based.ts";
import {
  type Collector,
  called,
  type Draft,
  derive,
  firstChild,
  ignore,
  instance,
  type Rules,
  scoped,
  usedAs,
} from "./collector.ts";
import { applied } from "./generics.ts";
import { Link, type Reference } from "./scope.ts";

const HERITAGE = /^(?:superclass|super_interfaces|extends_interfaces)$/;

function visitFunction(node: Node, draft: Draft | undefined, file: Collector): void {
  file.inFunction(draft, () => {
    file.visit(node.get("type_parameters"));
    const returns = file.visit(node.get("type"));
    if (draft) draft.returns = returns;
    const list = node.get("parameters");
    for (const parameter of list?.type === "identifier" ? [list] : (list?.children ?? [])) {
      const spread = parameter.ofType("variable_declarator");
      const types = parameter.children
        .filter((part) => part !== spread && part.field !== "name")
        .map((part) => file.visit(part));
      const type = types.at(-1) ?? UNKNOWN;
      file.parameter(
        (spread ?? parameter).get("name") ?? parameter,
        parameter,
        spread ? derive(type, STEP.wrapped) : type,
      );
    }
    file.visit(node.ofType("throws"));
    file.visit(node.get("body"));
  });
}

function visitAnonymousBody(body: Node | undefined, file: Collector): void {
  file.block(() => {
    file.bind("this", UNKNOWN);
    file.visit(body);
  });
}

function visitPath(node: Node, file: Collector): Reference {
  return file.member(file.visit(node.children[0]), node.children.at(-1));
}

export const JAVA: Rules = {
  implicitReceiver: true,
  values: {
    identifier: (node, file) => file.name(node),
    type_identifier: (node, file) => (node.text === "var" ? UNKNOWN : file.name(node, true)),
    this: (_, file) => thisOf(file),
    super: (_, file) => derive(thisOf(file), STEP.base),
    "string_literal integral_type boolean_type": () => FOREIGN,
    "field_access scoped_type_identifier scoped_identifier": visitPath,
    method_reference: (node, file) =>
      node.children.length > 1 ? visitPath(node, file) : usedAs("constructs", firstChild(node, file)),
    generic_type: (node, file) =>
      applied(file.visit(node.children[0]), file.visitChildren(node.ofType("type_arguments"))),
    array_type: (node, file) => derive(firstChild(node, file), STEP.wrapped),
    array_access: (node, file) => derive(firstChild(node, file), STEP.element),
    "parenthesized_expression cast_expression catch_type": (node, file) => instance(firstChild(node, file)),
    method_invocation(node, file) {
      const [object, name] = [node.get("object"), node.get("name")];
      // Methods and variables have separate names, as types and variables do.
      const callee = object ? file.member(file.visit(object), name) : name ? file.name(name, true) : UNKNOWN;
      file.visitChildren(node, "object", "name");
      return called(callee);
    },
    object_creation_expression(node, file) {
      const type = usedAs("constructs", file.visit(node.get("type")));
      file.visit(node.get("arguments"));
      visitAnonymousBody(node.ofType("class_body"), file);
      return instance(type);
    },
  },
  statements: {
    package_declaration(node, file) {
      file.packageName = node.children.at(-1)?.text.replace(/\s/g, "") ?? "";
    },
    import_declaration(node, file) {
      const target = globalPath(node.children[0]?.text ?? "");
      if (node.ofType("asterisk")) file.wildcards.push(target);
      else if (target instanceof Link) file.bind(target.step.slice(1), file.use(target, node, "imports"), "alias");
    },
    "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration"(
      node,
      file,
    ) {
      const heritage = node.children.filter(({ type }) => HERITAGE.test(type));
      const bases = heritage.flatMap((clause) => (clause.ofType("type_list") ?? clause).children);
      visitType(node, bases, file, () => {
        file.visit(node.get("type_parameters"));
        for (const component of node.get("parameters")?.children ?? []) {
          const name = component.get("name");
          if (name) defineDeclared(name, "field", component, file).value = file.visit(component.get("type"));
        }
        file.visit(node.get("body"));
      });
    },
    "method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration"(
      node,
      file,
    ) {
      const name = node.get("name");
      visitFunction(node, name && defineDeclared(name, "method", node, file), file);
    },
    lambda_expression: (node, file) => visitFunction(node, undefined, file),
    "field_declaration constant_declaration local_variable_declaration"(node, file) {
      const type = node.get("type");
      for (const declarator of node.all("declarator")) {
        const name = declarator.get("name");
        const kind = node.type === "constant_declaration" ? "constant" : "field";
        const draft = name && !file.isLocal ? defineDeclared(name, kind, node, file) : undefined;
        const [declared, held] = file.within(
          draft,
          () => [file.visit(type), file.visit(declarator.get("value"))] as const,
        );
        if (draft) draft.value = declared;
        else declareVariable(name, type, declared, held, file);
      }
    },
    enum_constant(node, file) {
      const name = node.get("name");
      const draft = name && defineDeclared(name, "constant", node, file);
      // `values()` and `valueOf` reach it without its name.
      if (draft) Object.assign(draft, { value: thisOf(file), calledFromOutside: true });
      file.within(draft, () => {
        file.visit(node.get("arguments"));
        visitAnonymousBody(node.get("body"), file);
      });
    },
    enhanced_for_statement(node, file) {
      const [declared, held] = [file.visit(node.get("type")), derive(file.visit(node.get("value")), STEP.element)];
      file.block(() => {
        declareVariable(node.get("name"), node.get("type"), declared, held, file);
        file.visit(node.get("body"));
      });
    },
    "resource catch_formal_parameter instanceof_expression"(node, file) {
      const type = node.get("type") ?? node.get("right") ?? node.ofType("catch_type");
      const parts = node.children
        .filter((part) => part !== type && part.field !== "name")
        .map((part) => file.visit(part));
      declareVariable(node.get("name"), type, file.visit(type), parts.at(-1) ?? UNKNOWN, file);
    },
    type_parameter(node, file) {
      const [bound = UNKNOWN] = file.visitChildren(node.ofType("type_bound"));
      file.bind(node.ofType("type_identifier")?.text ?? "", instance(bound), "type-variable");
    },
    element_value_pair(node, file) {
      file.member(UNKNOWN, node.get("key"));
      file.visit(node.get("value"));
    },
    "block constructor_body for_statement catch_clause try_with_resources_statement switch_block": scoped,
    "break_statement continue_statement module_declaration": ignore,
  },
};
