import { FOREIGN, GLOBAL, STEP, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import { type Collector, called, type Draft, derive, instance, type Rules, step, usedAs } from "./collector.ts";
import { Link, type Reference } from "./scope.ts";

const CALLED_BY_NAME =
  /^(?:initialize\w*|to_\w+|inspect|each|call|perform|hash|eql\?|method_missing|respond_to_missing\?|included|extended|inherited|test_\w+|setup|teardown|\W+)$/;
const SYMBOL = /^:[A-Za-z_]\w{0,30}[?!=]?$/;

/** The classes whose `private` has been passed. */
const closed = new WeakSet<Draft>();

const selfOf = (file: Collector) => file.scope.find("self", 0, false, false)?.reference ?? UNKNOWN;

function visitFunction(node: Node, draft: Draft | undefined, file: Collector): void {
  file.inFunction(draft, () => {
    for (const parameter of node.get("parameters")?.children ?? []) {
      file.visit(parameter.get("value"));
      const names =
        parameter.type === "identifier" ? [parameter] : parameter.children.filter(({ field }) => field !== "value");
      for (const name of names) if (name.type === "identifier") file.parameter(name, parameter, UNKNOWN);
    }
    file.visit(node.get("body"));
  });
}

function visitCall(node: Node, file: Collector): Reference {
  const [receiver, method, list] = [node.get("receiver"), node.get("method"), node.get("arguments")];
  const name = method?.text ?? "call";
  const container = file.isLocal || receiver ? undefined : file.current;
  if (container && /^attr_(?:reader|writer|accessor)$/.test(name)) {
    for (const symbol of list?.children ?? [])
      if (SYMBOL.test(symbol.text)) file.defineOnce(symbol.text.slice(1), "field", node);
    return UNKNOWN;
  }
  if (container && /^(?:include|extend|prepend)$/.test(name)) {
    container.bases?.push(...file.visitChildren(list).map((base) => usedAs("extends", base)));
    return UNKNOWN;
  }
  const of = receiver && file.visit(receiver);
  const constructs = of !== undefined && name === "new";
  let callee: Reference = UNKNOWN;
  if (of) callee = constructs ? of : file.member(of, method);
  else if (method && method.type !== "super") callee = file.name(method, true);
  for (const pair of list?.children ?? []) {
    const key = pair.get("key");
    if (key?.type === "hash_key_symbol") file.use(step(callee, `=${key.text}`), key);
  }
  file.visitChildren(node, "receiver", "method");
  return called(callee, constructs ? "constructs" : "calls");
}

function assign(target: Node | undefined, value: Reference, statement: Node, file: Collector): void {
  if (!target) return;
  const { context } = file.scope;
  if (target.type === "identifier") {
    if (file.scope.find(target.text, target.start, false, false)?.role !== "parameter")
      file.bind(target.text, instance(value), "variable", target.start);
  } else if (/^(?:instance|class)_variable$/.test(target.type) && context >= 0) {
    // Templates read instance variables too.
    const calledFromOutside = !!file.definitions[context]?.bases?.length;
    const traits = { parent: context, local: false, value, visible: false, calledFromOutside };
    file.defineOnce(target.text.replace(/^@+/, ""), "field", statement, traits);
  } else if (/assignment/.test(target.type)) for (const part of target.children) assign(part, UNKNOWN, statement, file);
  else {
    const read = file.visit(target);
    const setter = read instanceof Link && read.of instanceof Link ? read.of : undefined;
    if (target.type === "call" && setter?.of) file.use(step(setter.of, `${setter.step}=`), target, "calls");
  }
}

export const RUBY: Rules = {
  implicitReceiver: true,
  values: {
    identifier(node, file) {
      if (node.text === "private" && file.current) closed.add(file.current);
      const name = file.name(node);
      const role = file.scope.find(node.text, node.start, false, false)?.role;
      return role && role !== "definition" ? name : called(name);
    },
    constant: (node, file) => file.name(node),
    self: (_, file) => selfOf(file),
    "instance_variable class_variable": (node, file) => file.member(selfOf(file), node, node.text.replace(/^@+/, "")),
    scope_resolution: (node, file) =>
      file.member(node.get("scope") ? file.visit(node.get("scope")) : GLOBAL, node.get("name")),
    call: visitCall,
    // A symbol may name a method, as in `before_action :load`.
    simple_symbol(node, file) {
      if (SYMBOL.test(node.text)) file.member(UNKNOWN, node, node.text.slice(1));
      return FOREIGN;
    },
    element_reference: (node, file) => derive(file.visitChildren(node)[0] ?? UNKNOWN, STEP.element),
    "assignment operator_assignment"(node, file) {
      const left = node.get("left");
      const draft = left?.type === "constant" ? file.define(left.text, "constant", node, { local: false }) : undefined;
      const value = file.within(draft, () => file.visit(node.get("right")));
      if (draft) draft.value = value;
      else assign(left, value, node, file);
      if (node.type === "operator_assignment" && left?.type !== "call") file.visit(left);
      return value;
    },
  },
  statements: {
    "class module"(node, file) {
      const path = node.get("name");
      const namespace = path
        ?.get("scope")
        ?.text.replace(/^::|[^\w:]/g, "")
        .replaceAll("::", ".");
      const name = (path?.get("name") ?? path)?.text ?? "";
      const draft = file.define(name, node.type === "class" ? "class" : "module", node, { namespace, local: false });
      draft.bases = file.within(draft, () =>
        file.visitChildren(node.get("superclass")).map((base) => usedAs("extends", base)),
      );
      // Rails and the like find a class by its name.
      draft.calledFromOutside =
        draft.bases.length > 0 &&
        /(?:Controller|Job|Mailer|Channel|Test|Policy|Serializer)$|Migration/.test(
          `${node.get("superclass")?.text}${name}`,
        );
      file.inContainer(draft, () => {
        file.bind("self", instance(draft.reference));
        file.visit(node.get("body"));
      });
      // Uses are credited to only one of the places that open a module.
      if (node.type === "module") draft.calledFromOutside = true;
    },
    "method singleton_method"(node, file) {
      const name = node.get("name")?.text ?? "";
      const { current } = file;
      const visible = !current || !closed.has(current);
      // A method defined in a block, as in a spec, is for whatever runs the block.
      const calledFromOutside = CALLED_BY_NAME.test(name) || file.isLocal || (visible && !!current?.calledFromOutside);
      visitFunction(
        node,
        file.define(name, current ? "method" : "function", node, {
          visible,
          calledFromOutside,
          local: !current && file.isLocal,
        }),
        file,
      );
    },
    "block do_block lambda": (node, file) => visitFunction(node, undefined, file),
    exception_variable: (node, file) => assign(node.children[0], UNKNOWN, node, file),
    for(node, file) {
      assign(node.get("pattern"), UNKNOWN, node, file);
      file.visitChildren(node, "pattern");
    },
    pair(node, file) {
      const key = node.get("key");
      // `{ name: }` stands for `{ name: name }`.
      if (key?.type === "hash_key_symbol" && !node.get("value")) file.name(key);
      file.visitChildren(node);
    },
  },
};
