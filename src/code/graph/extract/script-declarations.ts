// TypeScript's and JavaScript's declaration statements.

import type { Node } from "../syntax/node.ts";
import { type Collector, instance, type Rules, usedAs } from "./collector.ts";
import type { Reference } from "./scope.ts";
import { bindPattern, functionIn, KEYS, visitFunction } from "./script-functions.ts";
import { visitClass, visitInitialiser, visitObjectType } from "./script-members.ts";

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
        member.calledFromOutside ||= isAmbient;
        if (member.parent === draft.index) file.bind(member.name, member.reference, "definition");
      }
    });
  },
};
