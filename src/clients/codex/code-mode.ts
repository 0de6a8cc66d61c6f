// In code mode the model writes JavaScript that calls the tools. The script is parsed and never run.
import { type AnyNode, parse } from "acorn";
import { asObject, isObject } from "../../base/json.ts";

export interface ScriptCall {
  tool: string;
  /** As far as literals and constants give it. */
  argument: unknown;
}

type Constants = Map<string, unknown>;

const MAX_CALLS = 100;
const MAX_STEPS = 50_000;
const MAX_STRING = 1 << 20;

/** The `tools.x(…)` calls of a script in source order, or undefined when it cannot be parsed. */
export function scriptCalls(script: string): ScriptCall[] | undefined {
  const calls: ScriptCall[] = [];
  const constants: Constants = new Map();
  let steps = 0;
  const repeat = (items: unknown, pattern: AnyNode | undefined, body: AnyNode) => {
    for (const item of Array.isArray(items) ? items : [undefined]) {
      if (pattern) bind(pattern, item, constants);
      visit(body);
    }
  };
  const visit = (node: AnyNode): void => {
    if (++steps > MAX_STEPS || calls.length > MAX_CALLS) throw new RangeError("The script is too large to follow.");
    if (node.type === "VariableDeclarator" && node.init) bind(node.id, constantValue(node.init, constants), constants);
    if (node.type === "ForOfStatement" && node.left.type === "VariableDeclaration") {
      repeat(constantValue(node.right, constants), node.left.declarations[0]?.id, node.body);
      return;
    }
    if (node.type === "CallExpression" && node.callee.type === "MemberExpression") {
      const { object, property } = node.callee;
      const [first] = node.arguments;
      const name = property.type === "Identifier" ? property.name : "";
      if (object.type === "Identifier" && object.name === "tools") {
        calls.push({ tool: name, argument: first && constantValue(first, constants) });
      } else if (name === "map" && first?.type === "ArrowFunctionExpression") {
        visit(object);
        repeat(constantValue(object, constants), first.params[0], first.body);
        return;
      }
    }
    for (const child of Object.values(node).flat()) if (isNode(child)) visit(child);
  };
  try {
    visit(parse(script, { ecmaVersion: "latest", allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true }));
    return calls;
  } catch {
    return undefined;
  }
}

function isNode(value: unknown): value is AnyNode {
  return isObject(value) && typeof value.type === "string";
}

function bind(pattern: AnyNode, value: unknown, constants: Constants): void {
  if (pattern.type === "Identifier") constants.set(pattern.name, value);
  if (pattern.type !== "ArrayPattern") return;
  for (const [index, element] of pattern.elements.entries()) {
    if (element) bind(element, Array.isArray(value) ? value[index] : undefined, constants);
  }
}

function constantValue(node: AnyNode, constants: Constants): unknown {
  const of = (child: AnyNode) => constantValue(child, constants);
  switch (node.type) {
    case "Literal":
      return node.value;
    case "Identifier":
      return constants.get(node.name);
    case "ArrayExpression":
      return node.elements.map((element) => element && of(element));
    case "TaggedTemplateExpression":
      return node.quasi.quasis.map((part) => part.value.raw).join("$UNKNOWN");
    case "TemplateLiteral":
      return joined(
        node.quasis.flatMap((part, index) => [part.value.cooked, ...node.expressions.slice(index, index + 1).map(of)]),
      );
    case "BinaryExpression":
      return node.operator === "+" ? joined([of(node.left), of(node.right)]) : undefined;
    case "MemberExpression": {
      const key = node.property.type === "Identifier" && !node.computed ? node.property.name : of(node.property);
      const object = of(node.object);
      return Array.isArray(object) && typeof key === "number" ? object[key] : asObject(object)[String(key)];
    }
    case "ObjectExpression":
      return Object.fromEntries(
        node.properties.flatMap((property) => {
          if (property.type === "SpreadElement") return Object.entries(asObject(of(property.argument)));
          return [
            [property.key.type === "Identifier" ? property.key.name : String(of(property.key)), of(property.value)],
          ];
        }),
      );
    default:
      return undefined;
  }
}

/** An unknown part becomes an unset shell variable, which the shell analysis treats as unknown too. */
function joined(parts: readonly unknown[]): string | undefined {
  const text = parts.map((part) => (typeof part === "string" || typeof part === "number" ? part : "$UNKNOWN")).join("");
  return text.length > MAX_STRING ? undefined : text;
}
