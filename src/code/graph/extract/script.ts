// TypeScript, TSX and JavaScript: expressions and types, with the rules for declarations and modules added.
import { wordSet } from "../../../base/text.ts";
import { FOREIGN, STEP, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import {
  type Collector,
  called,
  derive,
  firstChild,
  ignore,
  instance,
  lastChild,
  type Rules,
  scoped,
  usedAs,
} from "./collector.ts";
import { applied } from "./generics.ts";
import { Link, type Reference } from "./scope.ts";
import { DECLARATIONS } from "./script-declarations.ts";
import { bindPattern, isFunction, visitFunction } from "./script-functions.ts";
import { visitClass, visitObject, visitObjectType } from "./script-members.ts";
import { finishModule, importedModule, MODULE_STATEMENTS, stringOf, visitExportAssignment } from "./script-modules.ts";

/** Their callback is given an element first. */
const ITERATORS = wordSet("map flatMap forEach filter find findLast findIndex some every sort toSorted");
const NULLISH = /^(?:null|undefined)$/;
const PLAIN_NAME = /^[A-Za-z_$][\w$]{0,30}$/;

function visitCall(node: Node, file: Collector): Reference {
  const imported = importedModule(node);
  if (imported) return imported;
  const callee = file.visit(node.get("function"));
  const types = file.visitChildren(node.get("type_arguments"));
  const list = node.get("arguments");
  const name = callee instanceof Link ? callee.step.replace(".", "") : "";
  const receiver = callee instanceof Link ? callee.of : undefined;
  const given = receiver && (name === "then" ? receiver : ITERATORS.has(name) && derive(receiver, STEP.element));
  const values = (list?.children ?? []).map((argument) =>
    given && isFunction(argument) ? visitFunction(argument, file, undefined, given) : file.visit(argument),
  );
  const result = called(callee);
  const [first = UNKNOWN] = values;
  const spied = name === "spyOn" ? list?.children[1] : undefined;
  if (spied && PLAIN_NAME.test(stringOf(spied) ?? "")) file.member(first, spied, stringOf(spied));
  if (name === "useMemo") return derive(first, STEP.result);
  if (name === "freeze") return instance(first);
  return name === "importActual" && types[0] ? types[0] : result;
}

function visitAssignment(node: Node, file: Collector): Reference {
  const [left, right] = [node.get("left"), node.get("right")];
  if (!left || !right || visitExportAssignment(node, left, right, file)) return UNKNOWN;
  const property = left.get("property");
  const object = left.get("object");
  if (property && !file.isLocal && isFunction(right) && object?.get("property")?.text === "prototype") {
    const type = object.get("object");
    const owner = file.visit(type);
    const method = file.define(property.text, "method", node, { owner, ownerName: type?.text });
    return visitFunction(right, file, method, UNKNOWN, instance(owner));
  }
  const value = file.visit(right);
  const constructed = file.returnsTo?.name === "constructor" && object?.type === "this" ? file.returnsTo.parent : -1;
  if (property && constructed >= 0) {
    const field = file.defineOnce(property.text, "field", node, { parent: constructed, local: false, value });
    if (field.start === node.start) return value;
  }
  const binding = left.type === "identifier" ? file.scope.find(left.text, left.start, false, true) : undefined;
  if (binding?.role === "variable")
    binding.reference = instance(binding.reference === UNKNOWN ? value : binding.reference);
  file.visit(left);
  return value;
}

function visitTag(node: Node, file: Collector): void {
  const name = node.get("name");
  if (name && (name.type !== "identifier" || !/^[a-z]/.test(name.text))) {
    usedAs("calls", file.visit(name));
    for (const attribute of node.all("attribute")) {
      const key = attribute.children[0];
      if (key?.type === "property_identifier") file.member(UNKNOWN, key);
    }
  }
  file.visitChildren(node, "name");
}

export const SCRIPT: Rules = {
  hoists: true,
  finish: finishModule,
  values: {
    "identifier shorthand_property_identifier_pattern": (node, file) => file.name(node),
    type_identifier: (node, file) => file.name(node, true),
    "this this_type": (_, file) => file.scope.find("this", 0, false, true)?.reference ?? UNKNOWN,
    super: (_, file) => derive(file.scope.find("this", 0, false, true)?.reference ?? UNKNOWN, STEP.base),
    "string number regex true false": () => FOREIGN,
    template_string(node, file) {
      file.visitChildren(node);
      return FOREIGN;
    },
    predefined_type: (node) => (/^(?:any|unknown|object)$/.test(node.text) ? UNKNOWN : FOREIGN),
    "member_expression nested_identifier": (node, file) =>
      file.member(file.visit(node.get("object")), node.get("property")),
    nested_type_identifier: (node, file) => file.member(file.visit(node.get("module")), node.get("name")),
    subscript_expression(node, file) {
      const [object, index] = [file.visit(node.get("object")), node.get("index")];
      const key = stringOf(index);
      if (key && PLAIN_NAME.test(key)) return file.member(object, index, key);
      file.visit(index);
      return derive(object, STEP.element);
    },
    call_expression: visitCall,
    new_expression(node, file) {
      const type = usedAs("constructs", file.visit(node.get("constructor")));
      const types = file.visitChildren(node.get("type_arguments"));
      file.visit(node.get("arguments"));
      return types.length ? applied(type, types) : derive(type, STEP.result);
    },
    assignment_expression: visitAssignment,
    "arrow_function function_expression generator_function": (node, file) => visitFunction(node, file, undefined),
    class: (node, file) => visitClass(node, file, node.get("name")?.text),
    object: (node, file) => visitObject(node, file, undefined),
    object_type: visitObjectType,
    array: (node, file) => derive(firstChild(node, file), STEP.wrapped),
    spread_element: (node, file) => derive(firstChild(node, file), STEP.element),
    "await_expression non_null_expression satisfies_expression instantiation_expression": firstChild,
    "type_annotation parenthesized_type readonly_type type_query": firstChild,
    "parenthesized_expression as_expression": lastChild,
    binary_expression(node, file) {
      const [left, right] = [node.get("left"), node.get("right")];
      const [one, other] = [file.visit(left), file.visit(right)];
      const operator = left && right && node.textBetween(left, right);
      if (operator !== "??" && operator !== "||") return UNKNOWN;
      return instance(right?.type === "new_expression" ? other : one);
    },
    ternary_expression: (node, file) => instance(file.visitChildren(node)[1] ?? UNKNOWN),
    generic_type: (node, file) => applied(file.visit(node.get("name")), file.visitChildren(node.get("type_arguments"))),
    array_type: (node, file) => derive(firstChild(node, file), STEP.wrapped),
    union_type(node, file) {
      const types = node.children.filter((type) => type.type !== "literal_type" || !NULLISH.test(type.text));
      const references = types.map((type) => file.visit(type));
      return (references.length === 1 && references[0]) || UNKNOWN;
    },
    "function_type constructor_type call_signature construct_signature": (node, file) =>
      visitFunction(node, file, undefined),
  },
  statements: {
    ...DECLARATIONS,
    ...MODULE_STATEMENTS,
    "statement_block for_statement switch_body": scoped,
    "jsx_opening_element jsx_self_closing_element": visitTag,
    jsx_closing_element: ignore,
    "for_in_statement catch_clause"(node, file) {
      const element = derive(file.visit(node.get("right")), STEP.element);
      file.block(() => {
        bindPattern(node.get("left") ?? node.get("parameter"), element, file, (name, value) =>
          file.bind(name.text, value),
        );
        file.visit(node.get("body"));
      });
    },
    return_statement(node, file) {
      const value = file.visit(node.children[0]);
      const { returnsTo } = file;
      if (returnsTo && !returnsTo.returns && value !== UNKNOWN) returnsTo.returns = value;
    },
    "type_parameter mapped_type_clause"(node, file) {
      const bound = node.get("constraint");
      const type = bound ? firstChild(bound, file) : UNKNOWN;
      file.visitChildren(node, "name", "constraint");
      if (file.scope !== file.top) file.bind(node.get("name")?.text ?? "", instance(type), "type-variable");
    },
    index_signature: (node, file) => void file.visitChildren(node, "name"),
  },
};
