import { FOREIGN, STEP, UNKNOWN } from "../facts.ts";
import type { SymbolKind } from "../graph.ts";
import type { Node } from "../syntax/node.ts";
import {
  type Collector,
  called,
  type Draft,
  derive,
  firstChild,
  ignore,
  instance,
  lastChild,
  moduleNamed,
  type Rules,
  scoped,
  step,
  usedAs,
} from "./collector.ts";
import { applied } from "./generics.ts";
import { alias, visitTokens, visitUse } from "./rust-paths.ts";
import type { Reference } from "./scope.ts";

/** Attributes that hand the item to nobody. */
const INERT =
  /^#\[(?:inline|must_use|allow|expect|doc|cfg(?!\(test)|deprecated|cold|repr|non_exhaustive|derive(?![^\]]*(?:erialize|Parser|Args|Subcommand|ValueEnum)))\b/;
const ITEMS: Readonly<Record<string, SymbolKind>> = {
  function_item: "function",
  function_signature_item: "function",
  macro_definition: "function",
  struct_item: "class",
  union_item: "class",
  enum_item: "type",
  trait_item: "type",
  type_item: "type",
  associated_type: "type",
  const_item: "constant",
  static_item: "variable",
  enum_variant: "constant",
  field_declaration: "field",
  mod_item: "module",
};

/** The type that an `impl` block is for. */
interface Implementation {
  owner: Reference;
  ownerName: string;
  ofTrait: boolean;
}

function visitItems(items: readonly Node[], file: Collector, implementation?: Implementation): Reference {
  let marked = false;
  let last: Reference = UNKNOWN;
  for (const item of items) {
    const kind = ITEMS[item.type];
    if (item.type === "attribute_item") {
      marked ||= !INERT.test(item.text);
      // As in `#[serde(default = "default_port")]`.
      for (const [, name = ""] of item.text.matchAll(/\b(?:default|\w*with|\w+_if)\s*=\s*"(?:\w+::)*(\w+)"/g))
        file.use(file.lookUp(name), item);
      file.visit(item.children[0]?.get("arguments"));
      continue;
    }
    if (kind) visitItem(item, kind, marked, file, implementation);
    else last = file.visit(item);
    marked = false;
  }
  return last;
}

function visitItem(
  node: Node,
  kind: SymbolKind,
  marked: boolean,
  file: Collector,
  implementation?: Implementation,
): void {
  const name = node.get("name")?.text ?? "";
  const body = node.get("body");
  if (kind === "module" && !body) {
    alias(name, moduleNamed(name), file);
    return;
  }
  const container = file.isLocal ? undefined : file.current;
  const isMember = implementation !== undefined || (container !== undefined && container.kind !== "module");
  const draft = file.define(name, kind === "function" && isMember ? "method" : kind, node, {
    visible:
      node.ofType("visibility_modifier") !== undefined ||
      !!implementation?.ofTrait ||
      (!implementation && container?.kind === "type"),
    calledFromOutside:
      marked || name === "main" || !!implementation?.ofTrait || (isMember && !!container?.calledFromOutside),
    owner: implementation?.owner,
    ownerName: implementation?.ownerName,
  });
  if (container?.kind === "module" && !isMember) file.bind(name, draft.reference, "definition");
  if (node.type.startsWith("function")) visitFunction(node, draft, file);
  else if (!body) {
    file.within(draft, () =>
      file.block(() => {
        draft.value = file.visit(node.get("type"));
        file.visitChildren(node, "name", "type");
      }),
    );
  } else {
    file.inContainer(draft, () => {
      if (kind !== "module") file.bind("Self", draft.reference, "type-variable");
      else file.bind("super", container?.reference ?? "$ .self", "type-variable");
      file.visit(node.get("type_parameters"));
      draft.bases = file.visitChildren(node.get("bounds")).map((bound) => usedAs("extends", bound));
      visitItems(body.children, file);
    });
  }
}

function visitFunction(node: Node, draft: Draft | undefined, file: Collector): void {
  file.inFunction(draft, () => {
    file.visit(node.get("type_parameters"));
    for (const parameter of node.get("parameters")?.children ?? []) {
      if (parameter.type === "self_parameter" || parameter.get("pattern")?.type === "self")
        file.bind("self", instance(file.lookUp("Self")));
      else {
        const type = file.visit(parameter.get("type"));
        bindPattern(parameter.get("pattern") ?? parameter, type, file, (name, value) =>
          file.parameter(name, parameter, value),
        );
      }
    }
    const returns = file.visit(node.get("return_type"));
    if (draft) draft.returns = returns;
    file.visit(node.ofType("where_clause"));
    file.visit(node.get("body"));
  });
}

function bindPattern(
  node: Node | undefined,
  value: Reference,
  file: Collector,
  bind: (name: Node, value: Reference) => void,
): void {
  if (!node) return;
  if (node.type === "identifier" && !/^[A-Z]/.test(node.text)) bind(node, value);
  else if (node.type.endsWith("identifier") || node.field === "condition") file.visit(node);
  else if (node.type === "field_pattern") {
    const name = node.get("name");
    const held = file.member(value, name);
    if (node.get("pattern")) bindPattern(node.get("pattern"), held, file, bind);
    else if (name) bind(name, held);
  } else {
    const type = node.get("type");
    const named = file.visit(type);
    const passesOn = type ? /^(?:Some|Ok)$/.test(type.text) : !/^(?:tuple|slice)_/.test(node.type);
    const inner = node.type === "struct_pattern" ? named : passesOn ? value : UNKNOWN;
    for (const part of node.children) if (part !== type) bindPattern(part, inner, file, bind);
  }
}

function declare(node: Node, value: Reference, since: number, file: Collector): void {
  bindPattern(node.get("pattern"), value, file, (name, held) =>
    file.bind(name.text, instance(held), "variable", since),
  );
}

export const RUST: Rules = {
  values: {
    "identifier self super crate": (node, file) => file.name(node),
    type_identifier: (node, file) => file.name(node, true),
    "primitive_type string_literal": () => FOREIGN,
    "scoped_identifier scoped_type_identifier"(node, file) {
      const path = node.get("path");
      return file.member(path?.type === "identifier" ? file.name(path, true) : file.visit(path), node.get("name"));
    },
    field_expression: (node, file) => file.member(file.visit(node.get("value")), node.get("field")),
    call_expression: (node, file) => called(firstChild(node, file)),
    macro_invocation: (node, file) => instance(called(firstChild(node, file))),
    generic_type: (node, file) => applied(file.visit(node.get("type")), file.visitChildren(node.get("type_arguments"))),
    "generic_function generic_type_with_turbofish try_expression await_expression parenthesized_expression": firstChild,
    "dynamic_type abstract_type bounded_type": firstChild,
    "reference_type pointer_type reference_expression unary_expression": lastChild,
    array_type: (node, file) => derive(firstChild(node, file), STEP.wrapped),
    index_expression: (node, file) => derive(firstChild(node, file), STEP.element),
    block: (node, file) => file.block(() => instance(visitItems(node.children, file))),
    struct_expression(node, file) {
      const type = usedAs("constructs", file.visit(node.get("name")));
      for (const entry of node.get("body")?.children ?? []) {
        const key = entry.type === "shorthand_field_initializer" ? entry.children[0] : entry.get("field");
        if (key) file.use(step(type, `=${key.text}`), key);
        file.visit(entry);
      }
      return instance(type);
    },
  },
  statements: {
    "source_file ERROR declaration_list": (node, file) => void visitItems(node.children, file),
    "lifetime label inner_attribute_item token_tree_pattern visibility_modifier": ignore,
    "token_tree token_repetition": visitTokens,
    extern_crate_declaration(node, file) {
      const rename = node.get("alias");
      if (rename) alias(rename.text, `$ .${node.get("name")?.text}`, file);
    },
    use_declaration: (node, file) => visitUse(node.get("argument"), undefined, file),
    closure_expression: (node, file) => visitFunction(node, undefined, file),
    "if_expression while_expression": scoped,
    impl_item(node, file) {
      let type = node.get("type");
      while (type?.get("type")) type = type.get("type");
      const name = type?.get("name") ?? type;
      file.inContainer(undefined, () => {
        file.visitChildren(node, "type", "trait", "body");
        usedAs("extends", file.visit(node.get("trait")));
        // Giving a type methods is no use of it.
        const owner = type?.type === "type_identifier" ? file.lookUp(type.text) : file.visit(type);
        file.bind("Self", owner, "type-variable");
        const ownerName = name?.type.endsWith("identifier") ? name.text : "impl";
        visitItems(node.get("body")?.children ?? [], file, {
          owner,
          ownerName,
          ofTrait: node.get("trait") !== undefined,
        });
      });
    },
    type_parameter(node, file) {
      const [bound = UNKNOWN] = file.visitChildren(node.get("bounds"));
      file.bind(node.get("name")?.text ?? "", instance(bound), "type-variable");
    },
    "let_declaration let_condition"(node, file) {
      const [declared, held] = [file.visit(node.get("type")), file.visit(node.get("value"))];
      file.visit(node.get("alternative"));
      declare(node, node.get("type") ? declared : held, node.end, file);
    },
    for_expression(node, file) {
      const element = derive(file.visit(node.get("value")), STEP.element);
      file.block(() => {
        declare(node, element, -1, file);
        file.visit(node.get("body"));
      });
    },
    match_expression(node, file) {
      const value = file.visit(node.get("value"));
      for (const arm of node.get("body")?.children ?? []) {
        file.block(() => {
          declare(arm, value, -1, file);
          file.visit(arm.get("value"));
        });
      }
    },
  },
};
