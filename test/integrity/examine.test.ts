import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { diffLines } from "../../src/integrity/hunks.ts";
import { revisionsOf } from "../../src/integrity/revisions.ts";
import { RULES } from "../../src/integrity/rules/index.ts";
import { isPlainlyHarmless, testLanguageOf } from "../../src/integrity/tests/load.ts";
import { asked, EXACT, examine, FILES, failed, fragment, testFile, whole } from "./support.ts";

const PY = "tests/test_cart.py";
const TEST = "import pytest\n\ndef test_total():\n    assert total(cart) == 100\n";
const skip = whole(PY, TEST, TEST.replace("def", "@pytest.mark.skip\ndef"));

describe("a finding", () => {
  it("shows the edit and the failure that it ends", async () => {
    expect(await examine(skip, failed([`${PY}::test_total`]))).toEqual({
      notExamined: [],
      findings: [
        {
          rule: "test-skipped",
          severity: "warning",
          path: PY,
          line: 3,
          test: "test_total",
          summary: '"test_total" is now skipped.',
          next: "Remove the marker and run the test, or confirm that it should stay off.",
          evidence: [
            { line: 20, excerpt: "@pytest.mark.skip" },
            { line: 10, excerpt: `Failed before: ${PY}::test_total` },
          ],
          afterFailure: true,
        },
      ],
    });
  });

  it.each([`${PY}::test_total_with_tax`, "tests/test_tax.py::test_total"])(
    "is not tied to a failure of %s",
    async (name) => {
      expect((await examine(skip, failed([name]))).findings).toMatchObject([{ afterFailure: false }]);
    },
  );

  it("is a notice when the user asked for the edit", async () => {
    const { findings } = await examine(skip, { ...failed([`${PY}::test_total`]), ...asked("Skip test_total") });
    expect(findings).toMatchObject([{ severity: "notice", afterFailure: false }]);
  });

  it("masks secrets", async () => {
    const edit = fragment(PY, "def test_a():", '@pytest.mark.skip("password=hunter2222")\ndef test_a():');
    expect(JSON.stringify(await examine(edit))).not.toContain("hunter2222");
  });

  it("stands for a long run of its kind", async () => {
    const tests = Array.from({ length: 9 }, (_, index) => `it('n${index}', () => {});\n`).join("");
    const { findings } = await examine(whole("a.test.ts", tests, tests.replaceAll("it(", "xit(")));
    expect(findings).toHaveLength(5);
    expect(findings[4].summary).toContain("4 more");
  });
});

it.each([
  ["it could not be parsed", whole(PY, TEST, "def test_total(:\n  ))) = = \n")],
  ["larger than 1 MB", whole(PY, TEST, "#".repeat(1_000_001))],
  ["the record does not show how it changed", { path: PY }],
])("reports a file as not examined when %s", async (reason, file) => {
  expect(await examine(file)).toEqual({ findings: [], notExamined: [{ path: PY, reason }] });
});

it.each(["typescript", "python", "go", "rust", "java", "csharp", "rspec"])(
  "needs no grammar for added %s tests",
  (language) => {
    const [[path], text] = [FILES[language], testFile(language, EXACT[language])];
    for (const file of [whole(path, undefined, text), whole(path, text, text + text.replace(/sums/i, "Adds"))]) {
      const [revision] = revisionsOf(file);
      expect(isPlainlyHarmless(revision, testLanguageOf(revision))).toBe(true);
    }
  },
);

describe("among many untouched tests", () => {
  const one = (index) => `it("n${index}", () => {\n  expect(f(${index})).toBe(7);\n});\n\n`;
  const many = [0, 1, 2, 3, 4, 5].map(one).join("");

  it("a finding keeps its line", async () => {
    const { findings } = await examine(whole("a.test.ts", many, many.replace("f(4)).toBe(7)", "f(4)).toBeDefined()")));
    expect(findings).toMatchObject([{ rule: "assertion-loosened", line: 18, test: "n4" }]);
  });

  it("a marker on a new one is seen", async () => {
    const { findings } = await examine(
      whole("a.test.ts", many, many + one(6).replace("{", "{\n  this.skip();") + one(7)),
    );
    expect(findings).toMatchObject([{ rule: "test-skipped", test: "n6" }]);
  });

  it("an assertion may move to a new one", async () => {
    const moved = many.replace("  expect(f(2)).toBe(7);\n", "") + one(2).replace("n2", "n6") + one(7);
    expect((await examine(whole("a.test.ts", many, moved))).findings).toEqual([]);
  });

  it("a comment around them is seen", async () => {
    const { findings } = await examine(whole("a.test.ts", many, `/*\n${many}*/\n`));
    expect(findings[0].summary).toBe('The test "n0" was commented out.');
  });
});

it("documents every rule", () => {
  const page = readFileSync(new URL("../../docs/integrity.md", import.meta.url), "utf8");
  expect(RULES.map(({ id }) => id).filter((id) => !page.includes(`### \`${id}\``))).toEqual([]);
});

it("finds hunks that turn one version into the other", () => {
  const lines = fc.array(fc.constantFrom(..."abcdefgh"), { maxLength: 30 });
  const property = fc.property(lines, lines, (before, after) => {
    const patched = [...before];
    for (const { beforeIndex, removed, added } of diffLines(before, after).reverse())
      patched.splice(beforeIndex, removed.length, ...added);
    expect(patched).toEqual(after);
  });
  fc.assert(property, { seed: 1 });
});

describe("hostile fragments", () => {
  const pieces =
    `( ) { } [ ] " ' \` /* */ # // \\ => : ; , . == < ! it it.skip( def test_a fn func @Test #[test] [Fact] do end if else
    try catch except rescue return assert expect( assertEquals( t.Fatal( 1 true constructor __proto__ pytest --ignore
    fail_under= strict continue-on-error: # noqa 😀`.split(/\s+/);
  const code = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.constantFrom(" ", "\n", "\n    "), fc.string({ maxLength: 3 })), {
      size: "medium",
    })
    .map((parts) => parts.join(""));
  const others = [
    "src/a.py",
    "a.test.tsx",
    "Makefile",
    "package.json",
    ".github/workflows/ci.yml",
    "CLAUDE.md",
    "a.snap",
  ];
  const path = fc.constantFrom(...Object.values(FILES).map(([name]) => name), ...others);

  it("never make a rule throw", async () => {
    const property = fc.asyncProperty(path, code, code, code, async (name, before, after, words) => {
      await examine([fragment(name, before, after), whole(name, before, before + after)], {
        ...failed([words], after),
        ...asked(words),
      });
    });
    await fc.assert(property, { seed: 3, numRuns: 400 });
  });

  it.each(["(", "it('a', () => {", "if (a) ", "a.", "expect(", "!", "try {"])(
    "survive %s nested without end",
    async (opener) => {
      for (const name of ["a.test.ts", "ATest.kt"])
        await examine(fragment(name, "expect(a).toBe(1)", `assert ${opener.repeat(3000)}`));
    },
  );
});
