import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { hashOfCode, withoutComments } from "../../src/code/graph/comments.ts";
import { indexText } from "../../src/code/graph/index-text.ts";
import { readWithCursor } from "../../src/code/graph/syntax/cursor-reader.ts";
import { checkedMemoryReader } from "../../src/code/graph/syntax/reader.ts";
import { languageOf } from "../../src/code/languages.ts";
import { loadGrammar } from "../../src/code/parser.ts";
import { graphOf } from "./project.ts";
import { SAMPLES } from "./samples.ts";

const SOURCES = Object.values(SAMPLES).flatMap((files) => Object.entries(files));

/** A sample with stretches cut out and others put in. */
const mangled = (extension) =>
  fc
    .tuple(
      fc.constantFrom(...SOURCES.filter(([path]) => path.endsWith(`.${extension}`)).map(([, text]) => text)),
      fc.array(
        fc.tuple(
          fc.nat(),
          fc.nat(12),
          fc.constantFrom("", "\n", "é😀", "/* a */", "# a\n", '"', "(", "}", ".", " ".repeat(300)),
        ),
        { maxLength: 5 },
      ),
    )
    .map(([text, edits]) =>
      edits.reduce(
        (rest, [at, length, added]) =>
          rest.slice(0, at % (rest.length + 1)) + added + rest.slice((at % (rest.length + 1)) + length),
        text,
      ),
    );

describe.each(["ts", "tsx", "js", "py", "go", "rs", "java", "cs", "rb"])("a .%s file", (extension) => {
  it("reads the same from memory as through the parser's interface", async () => {
    const grammar = await loadGrammar(languageOf(`a.${extension}`));
    const readMemory = checkedMemoryReader(grammar);
    const agree = (text) => {
      const [fast, slow] = grammar.withTree(text, (root) => [readMemory(root, ""), readWithCursor(root, "")]);
      expect(JSON.stringify(fast)).toBe(JSON.stringify(slow));
    };
    fc.assert(fc.property(mangled(extension), agree), { seed: 5, numRuns: 60 });
  });

  it("gives a sound graph however it is broken", async () => {
    for (const text of fc.sample(mangled(extension), { seed: 6, numRuns: 12 })) {
      const graph = await graphOf({ [`a.${extension}`]: text });
      const ids = graph.symbols().map(({ id }) => id);
      expect(new Set(ids).size).toBe(ids.length);
      expect(graph.edges().filter(({ to, line }) => !ids.includes(to.id) || line > text.split("\n").length)).toEqual(
        [],
      );
    }
  });
});

describe("one file's symbols", () => {
  it("have kinds, lines and visibility", async () => {
    const text = "export class A {\n  #b = 1;\n  c = (d) => {\n    const e = d;\n  };\n}\nlet f;\ntype G = { h: 1 };";
    const { coverage, symbols } = await indexText("a.ts", text);
    expect(coverage).toBe("parsed");
    expect(symbols.map(({ id, startLine, endLine, exported }) => `${id} ${startLine}-${endLine} ${exported}`)).toEqual([
      "a.ts#A:class 1-6 true",
      "a.ts#A.#b:field 2-2 false",
      "a.ts#A.c:method 3-5 true",
      "a.ts#A.c.d:parameter 3-3 true",
      "a.ts#f:variable 7-7 false",
      "a.ts#G:type 8-8 false",
      "a.ts#G.h:field 8-8 false",
    ]);
  });

  it.each([
    ["a.py", "def a(:\n", "damaged"],
    ["a.js", `x = ${"[".repeat(20_000)}${"]".repeat(20_000)}`, "damaged"],
    ["a.js", `x = a${".b()".repeat(20_000)}`, "damaged"],
    ["a.js", " ".repeat(1_000_001), "unseen"],
    ["a.kt", "fun a() {}", "unseen"],
    ["a.go", "", "parsed"],
    ["a.tsx", "const a = <b>&#128465; c & d</b>;", "parsed"],
    ["a.ts", 'export type * from "a";\nlet b: import("c").D[];', "parsed"],
    ["a.ts", 'let b: import("c").D[] = (;', "damaged"],
    ["a.cs", "class A : B\n#if C\n, D\n#endif\n{}", "parsed"],
  ])("say how much was seen (%#)", async (path, text, coverage) => {
    expect((await indexText(path, text)).coverage).toBe(coverage);
  });
});

describe("code without comments", () => {
  it("keeps every line and column, and every string that is code", () => {
    expect(withoutComments('a("//"); /* b\n*/ c // d', "typescript")).toBe('a("//");     \n   c     ');
    expect(withoutComments('def a():\n  """b\n  """\n  c(\n"d"\n) # e\n  "f".g', "python")).toBe(
      'def a():\n      \n     \n  c(\n"d"\n)    \n  "f".g',
    );
  });

  it("hashes alike in any layout, unless Python's blocks differ", () => {
    expect(hashOfCode("f('a', b,); // c", "typescript")).toBe(hashOfCode('f(\n"a", b)', "typescript"));
    expect(hashOfCode("f(a)", "typescript")).not.toBe(hashOfCode("f(b)", "typescript"));
    expect(hashOfCode("if a:\n  b\n  c", "python")).toBe(hashOfCode("if a:\n    b\n    c", "python"));
    expect(hashOfCode("if a:\n  b\n  c", "python")).not.toBe(hashOfCode("if a:\n  b\nc", "python"));
  });
});
