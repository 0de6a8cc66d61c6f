// Compares the graph's calls with the TypeScript compiler's.
//   node bench/graph-callers.mjs CLONE PATH/TO/node_modules/typescript [--show]
// It needs TypeScript 5, the last with a JavaScript interface. A pair is a call, `new` or JSX tag (its file and line)
// and the definition that it leads to (its file and name).
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { bundleLibrary, LIBRARY } from "./graph-library.mjs";

const [clone, compiler] = process.argv.slice(2).filter((word) => word !== "--show");
if (!compiler) {
  console.error("Usage: node bench/graph-callers.mjs CLONE PATH/TO/node_modules/typescript [--show]");
  process.exit(2);
}
const root = resolve(clone);
const ts = createRequire(import.meta.url)(resolve(compiler));
await bundleLibrary();
const { buildGraph, workingTree } = await import(LIBRARY);
const tree = workingTree(root);
const sources = new Set(tree.paths().filter((path) => /\.[cm]?tsx?$/.test(path)));
const pathOf = (node) => relative(root, node.getSourceFile().fileName);

/** Nothing is installed or built, so each package of the workspace is pointed at its sources. */
const workspace = {};
for (const path of tree.paths().filter((file) => file.endsWith("/package.json"))) {
  const entry = `${dirname(path)}/src/index.ts`;
  if (sources.has(entry)) workspace[JSON.parse(readFileSync(join(root, path), "utf8")).name] = [join(root, entry)];
}

function programFor(config, files) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const own = (config && ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options) || {};
  return ts.createProgram(files, {
    ...own,
    paths: { ...workspace, ...own.paths },
    pathsBasePath: own.pathsBasePath ?? root,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    target: ts.ScriptTarget.ESNext,
    jsx: ts.JsxEmit.Preserve,
    types: [],
  });
}

const isFunction = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

/** What recall is measured on: functions, classes and methods, and whatever a module's own variable holds. */
function isDefinition(node) {
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) return true;
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return true;
  if (ts.isVariableDeclaration(node)) return isFunction(node.initializer) || ts.isSourceFile(node.parent.parent.parent);
  return (ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) && isFunction(node.initializer);
}

const wanted = new Set();
/** Also parameters and properties that are called, and the function behind an alias. */
const accepted = new Set();
/** Calls for which the compiler knows no target, mostly for want of the dependencies' types. */
const undecided = new Set();

function record(call, callee, checker) {
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  if (!ts.isIdentifier(name) && !ts.isPrivateIdentifier(name)) return;
  const site = `${pathOf(call)}:${call.getSourceFile().getLineAndCharacterOfPosition(name.getStart()).line + 1}`;
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  const typed = checker.getTypeAtLocation(name);
  const isUntypedLocal = typed.flags & ts.TypeFlags.Any && declarations.some(ts.isBindingElement);
  if (declarations.length === 0 || isUntypedLocal) undecided.add(`${site} ${name.text}`);
  const pairOf = (node) =>
    `${site} -> ${pathOf(node)} ${(ts.getNameOfDeclaration(node) ?? node.parent.name)?.getText() ?? "default"}`;
  for (const node of declarations) if (isDefinition(node) && sources.has(pathOf(node))) wanted.add(pairOf(node));
  const behind = typed
    .getNonNullableType()
    .getCallSignatures()
    .flatMap(({ declaration }) => declaration ?? []);
  for (const node of [...declarations, ...behind, ...(typed.symbol?.declarations ?? [])])
    if (node.parent) accepted.add(pairOf(node));
}

const projects = new Map();
for (const path of sources) {
  const config = ts.findConfigFile(
    dirname(join(root, path)),
    (file) => file.startsWith(root) && ts.sys.fileExists(file),
  );
  projects.set(config, [...(projects.get(config) ?? []), join(root, path)]);
}
for (const [config, files] of projects) {
  const program = programFor(config, files);
  const checker = program.getTypeChecker();
  const visit = (node) => {
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) record(node, node.expression, checker);
    else if (ts.isJsxOpeningLikeElement(node)) record(node, node.tagName, checker);
    else if (ts.isTaggedTemplateExpression(node)) record(node, node.tag, checker);
    ts.forEachChild(node, visit);
  };
  for (const file of files) visit(program.getSourceFile(file));
}

const graph = await buildGraph(tree);
const found = { resolved: new Set(), "name-only": new Set() };
const unjudged = new Set();
for (const symbol of graph.symbols().filter(({ path }) => sources.has(path))) {
  for (const { kind, path, line, resolution } of graph.edgesTo(symbol)) {
    if ((kind !== "calls" && kind !== "constructs") || !sources.has(path)) continue;
    const pair = `${path}:${line} -> ${symbol.path} ${symbol.name}`;
    if (accepted.has(pair) || !undecided.has(`${path}:${line} ${symbol.name}`)) found[resolution].add(pair);
    else if (resolution === "resolved") unjudged.add(pair);
  }
}

const wrong = [...found.resolved].filter((pair) => !accepted.has(pair));
const missed = [...wanted].filter((pair) => !found.resolved.has(pair));
const lost = missed.filter((pair) => !found["name-only"].has(pair));
const share = (bad, all) => `${(100 - (100 * bad) / all).toFixed(1)}% (${all - bad} of ${all})`;
console.log(`${sources.size} TypeScript files, compiler ${ts.version}`);
console.log(`precision of resolved edges    ${share(wrong.length, found.resolved.size)}`);
console.log(
  `  with undecided calls as wrong ${share(wrong.length + unjudged.size, found.resolved.size + unjudged.size)}`,
);
const guesses = [...found["name-only"]];
console.log(
  `precision of name-only edges   ${share(guesses.filter((pair) => !accepted.has(pair)).length, guesses.length)}`,
);
console.log(`recall of resolved edges       ${share(missed.length, wanted.size)}`);
console.log(`  with name-only edges          ${share(lost.length, wanted.size)}`);
if (process.argv.includes("--show")) {
  for (const [label, pairs] of Object.entries({ wrong, missed, lost }))
    for (const pair of pairs) console.log(label, pair);
}
