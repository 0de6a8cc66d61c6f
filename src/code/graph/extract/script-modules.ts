// Imports and exports, in ES modules and CommonJS.
import { wordSet } from "../../../base/text.ts";
import { MODULE_VALUE, UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import { type Collector, type Draft, moduleNamed, type Rules, step, usedAs } from "./collector.ts";
import { Link, type Reference } from "./scope.ts";
import { visitVariables } from "./script-declarations.ts";
import { functionIn } from "./script-functions.ts";
import { visitClass, visitInitialiser } from "./script-members.ts";

/** Exports that frameworks and hosts look for by name. */
const ENTRY_POINTS = wordSet(`default = GET POST PUT PATCH DELETE HEAD OPTIONS handler handle activate deactivate loader
  action actions load meta links headers middleware proxy config metadata viewport dynamic revalidate runtime prerender
  generateMetadata generateStaticParams getServerSideProps getStaticProps getStaticPaths ErrorBoundary Route register
  setup teardown up down onRequest`);

export function stringOf(node: Node | undefined): string | undefined {
  const isPlain = node?.type === "string" || (node?.type === "template_string" && node.children.length === 1);
  return isPlain && node.children[0]?.type === "string_fragment" ? node.text.slice(1, -1) : undefined;
}

/** The module that `require("x")` or `import("x")` gives. */
export function importedModule(node: Node): Reference | undefined {
  if (node.type === "await_expression" && node.children[0]) return importedModule(node.children[0]);
  const callee = node.type === "call_expression" ? node.get("function") : undefined;
  if (callee?.type !== "import" && !(callee?.type === "identifier" && callee.text === "require")) return undefined;
  const specifier = stringOf(node.get("arguments")?.children[0]);
  return specifier === undefined ? undefined : moduleNamed(specifier);
}

const sourceOf = (node: Node) => moduleNamed(stringOf(node.get("source")) ?? "");
const spelling = (name: Node) => (stringOf(name) ?? name.text).replace(/\s/g, "");

function visitImport(node: Node, file: Collector): void {
  const source = sourceOf(node);
  const take = (name: string, local: Node) =>
    file.bind(local.text, file.use(step(source, `.${name}`), local, "imports"), "alias");
  for (const part of node.ofType("import_clause")?.children ?? []) {
    if (part.type === "identifier") take("default", part);
    else if (part.type === "namespace_import") file.bind(part.children[0]?.text ?? "", source, "alias");
    else {
      for (const specifier of part.children) {
        const name = specifier.get("name");
        if (name) take(spelling(name), specifier.get("alias") ?? name);
      }
    }
  }
  const required = node.ofType("import_require_clause");
  if (required) file.bind(required.children[0]?.text ?? "", sourceOf(required), "alias");
}

function visitExport(node: Node, file: Collector): void {
  const source = node.get("source") && sourceOf(node);
  const clause = node.ofType("export_clause");
  const namespace = node.ofType("namespace_export")?.children[0];
  const declaration = node.get("declaration");
  const last = node.children.at(-1);
  if (clause) {
    for (const specifier of clause.children) {
      const name = specifier.get("name");
      if (!name) continue;
      const target = source ? file.use(step(source, `.${spelling(name)}`), name, "imports") : file.lookUp(name.text);
      file.exports.push([spelling(specifier.get("alias") ?? name), target]);
    }
  } else if (source) {
    if (namespace) file.exports.push([spelling(namespace), source]);
    else file.wildcards.push(source);
  } else if (declaration) {
    const first = file.definitions.length;
    const parent = file.current?.index ?? -1;
    file.visit(declaration);
    const isDefault = /\bdefault\s+$/.test(node.textBefore(declaration));
    const decorators = node.all("decorator");
    for (const draft of file.definitions.slice(first)) {
      if (draft.parent !== parent || draft.local) continue;
      if (!file.current) file.exports.push([isDefault ? "default" : draft.name, draft.reference]);
      if (decorators.length) Object.assign(draft, { calledFromOutside: true, start: node.start, startLine: node.line });
      file.within(draft, () => decorators.map((decorator) => file.visit(decorator)));
    }
  } else if (last) exportValue(node.textBefore(last).includes("=") ? MODULE_VALUE : "default", node, last, file);
}

function exportValue(name: string, node: Node, value: Node, file: Collector): void {
  const ownName = (functionIn(value) ?? value).get("name")?.text ?? (name === MODULE_VALUE ? "default" : name);
  let target: Reference;
  if (value.type === "identifier") target = file.lookUp(value.text);
  else if (importedModule(value)) target = file.visit(value);
  else if (value.type === "class") target = visitClass(value, file, ownName);
  else if (name !== ownName && !functionIn(value) && value.type === "member_expression") target = file.visit(value);
  else {
    const draft = file.define(ownName, functionIn(value) ? "function" : "constant", node, { local: false });
    visitInitialiser(draft, undefined, value, file);
    target = draft.reference;
  }
  file.exports.push([name, target]);
}

/** Handles `module.exports = …` and `exports.x = …`. False for any other assignment. */
export function visitExportAssignment(node: Node, left: Node, right: Node, file: Collector): boolean {
  if (left.type !== "member_expression" || file.current) return false;
  const match = /^(?:module\.exports|exports(?=\.))(?:\.([\w$]+))?$/.exec(left.text);
  if (!match) return false;
  if (match[1] || right.type !== "object") {
    exportValue(match[1] ?? MODULE_VALUE, node, right, file);
    return true;
  }
  for (const entry of right.children) {
    const [key, value] = [entry.get("key") ?? entry.get("name"), entry.get("value")];
    if (entry.type === "shorthand_property_identifier") file.exports.push([entry.text, file.lookUp(entry.text)]);
    else if (entry.type === "spread_element") file.wildcards.push(file.visit(entry.children[0]));
    else if (key?.type === "property_identifier") exportValue(key.text, entry, value ?? entry, file);
    else file.visit(entry);
  }
  return true;
}

/** Only now is it known which definitions are exported. */
export function finishModule(file: Collector): void {
  const top = new Map<string, Draft[]>();
  for (const draft of file.definitions) {
    if (draft.parent >= 0 || draft.local || draft.owner) continue;
    draft.visible = false;
    for (const key of [draft.name, draft.reference]) top.set(key, [...(top.get(key) ?? []), draft]);
  }
  for (const [name, target] of file.exports) {
    const key = target instanceof Link && target.of === undefined ? target.step : target;
    for (const draft of top.get(typeof key === "string" ? key : UNKNOWN) ?? []) {
      draft.visible = true;
      draft.calledFromOutside ||= ENTRY_POINTS.has(name);
    }
  }
}

export const MODULE_STATEMENTS: Rules["statements"] = {
  import_statement: visitImport,
  export_statement: visitExport,
  "lexical_declaration variable_declaration": (node, file) => visitVariables(node, file, requiredValue(file)),
};

/** `require("x")`, or a member of it. */
function requiredValue(file: Collector): (value: Node) => Reference | undefined {
  return (value) => {
    const object = value.type === "member_expression" ? value.get("object") : undefined;
    const module = importedModule(object ?? value);
    return module && object ? usedAs("imports", file.member(module, value.get("property"))) : module;
  };
}
