// TypeScript's and JavaScript's functions, parameters and patterns.
import { wordSet } from "../../../base/text.ts";
import { STEP, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import { type Collector, type Draft, derive, instance } from "./collector.ts";
import type { Reference } from "./scope.ts";

const FUNCTIONS = wordSet("arrow_function function_expression generator_function method_definition");
/** They return a function that stands for the one they are given. */
const WRAPPERS = /(?:^|\.)(?:useCallback|memo|forwardRef|observer|debounce|throttle|cache|memoize)$/;
const DISGUISES = wordSet("parenthesized_expression as_expression satisfies_expression non_null_expression");
export const KEYS = wordSet("property_identifier private_property_identifier");

export const isFunction = (node: Node): boolean => FUNCTIONS.has(node.type);

export function undisguised(node: Node): Node {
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
