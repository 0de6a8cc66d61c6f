import { describe, expect, it } from "vitest";
import { buildGraph } from "../../src/code/graph/build.ts";
import { workingTree } from "../../src/git/working-tree.ts";
import { scratch } from "../support/transcript.ts";
import { described, graphOf, write } from "./project.ts";
import { SAMPLES } from "./samples.ts";

const usesOf = (graph, name) =>
  graph.symbolsNamed(name).flatMap((symbol) =>
    graph
      .edgesTo(symbol)
      .filter(({ kind }) => kind !== "imports")
      .map(described),
  );

describe("a graph of the files that mention a name", () => {
  it.each(Object.keys(SAMPLES))("answers as the whole graph does, in %s", async (language) => {
    const root = write(scratch(), SAMPLES[language]);
    const tree = workingTree(root);
    const whole = await buildGraph(tree);
    for (const symbol of whole.symbols()) {
      const part = await buildGraph(tree, { mentioning: [symbol.name] });
      expect(part.symbolsNamed(symbol.name)).toEqual(whole.symbolsNamed(symbol.name));
      expect(part.edgesTo(symbol)).toEqual(whole.edgesTo(symbol));
      expect(part.edgesFrom(symbol)).toEqual(whole.edgesFrom(symbol));
    }
  });

  it("follows renames and default exports, and parses nothing else", async () => {
    const graph = await graphOf(
      {
        "core.ts": "export default function begin() {}",
        "middle.ts": 'export { default as start } from "./core";',
        "barrel.ts": 'export * from "./middle"; export * from "./barrel";',
        "user.ts": 'import { start as go } from "./barrel"; go();',
        "other.ts": "export function other() {}",
      },
      { mentioning: ["begin"] },
    );
    expect(usesOf(graph, "begin")).toEqual(["user.ts calls begin"]);
    expect(graph.filesParsed).toBe(4);
  });
});

describe("matches by name only", () => {
  it("are bounded, yet leave no namesake looking unused", async () => {
    const classes = Array.from({ length: 20 }, (_, number) => [`${number}.py`, "class A:\n  def save(self): pass"]);
    const graph = await graphOf({
      ...Object.fromEntries(classes),
      "use.py": `def use(x):\n${"  x.save()\n".repeat(10)}`,
    });
    expect(
      graph.edgesFrom(graph.symbolsNamed("use")[0]).filter(({ resolution }) => resolution === "name-only"),
    ).toHaveLength(80);
    expect(graph.symbolsNamed("save").filter((symbol) => graph.edgesTo(symbol).length === 0)).toEqual([]);
    expect(usesOf(graph, "save")).toHaveLength(92);
  });

  it("stand in for an import that cannot be followed, but not for a dependency's", async () => {
    const graph = await graphOf({
      "package.json": '{ "dependencies": { "left": "1" } }',
      "pad.ts": "export function pad() {}",
      "a.ts": 'import { pad } from "~bundler/pad"; pad();',
      "b.ts": 'import { pad } from "left"; pad();',
      "c.py": "pad()",
    });
    expect(usesOf(graph, "pad")).toEqual(["a.ts calls pad ~"]);
  });
});

describe("a symbol may be called from outside", () => {
  it.each([
    ["a.ts", "class A extends Base { m() {} private p() {} }", "A.m"],
    ["a.ts", "class B { m() {} }\nclass A extends B { m() {} own() {} }", "A.m"],
    ["a.ts", "class A { @Get() m() {} plain() {} }\nexport function GET() {}\nexport function get() {}", "A.m GET"],
    ["a.py", "@app.get('/')\ndef a(): pass\ndef b(): pass\ndef test_c(): pass", "a test_c"],
    ["a.py", "__all__ = ['a']\ndef a(): pass\ndef b(): pass", "__all__ a"],
    ["a.go", "package a\nfunc init() {}\nfunc Plain() {}\nfunc (t T) String() {}", "init T.String"],
    ["a.rs", "impl Drop for T { fn drop() {} }\nimpl T { #[inline] fn own() {} }", "T.drop"],
    ["A.java", "class A { @Override void m() {} void own() {} }", "A.m"],
  ])("in %s: %s", async (path, text, expected) => {
    const symbols = (await graphOf({ [path]: text })).symbols();
    expect(
      symbols.filter(({ calledFromOutside }) => calledFromOutside).map(({ qualifiedName }) => qualifiedName),
    ).toEqual(expected.split(" "));
  });
});

it("ends on definitions that lead back to themselves", async () => {
  const chain = Array.from({ length: 3000 }, (_, number) => `const v${number + 1} = v${number};`).join("\n");
  const graph = await graphOf({
    "a.ts": `class A extends B {}\nclass B extends A {}\nconst x = y, y = x;\nx.m(); new A().m();\n${chain}\nv3000.m();`,
    "b.ts": "export class C { m() {} }",
    "tsconfig.json": '{ "extends": "./tsconfig.json" }',
  });
  expect(usesOf(graph, "m")).toEqual(["a.ts calls C.m ~", "a.ts calls C.m ~"]);
});
