import { expect, it } from "vitest";
import { examineChanges } from "../../src/integrity/examine.ts";

/** An edit of which only these lines are known, made on transcript line 20. */
export const fragment = (path, before, after, line = 20) => ({ path, fragments: [{ before, after }], place: { line } });

export const whole = (path, before, after, line = 20) => ({ path, before, after, place: { line } });

/** A run that failed on transcript line 10. */
export const failed = (names, output = "", kind = "tests") => ({
  failures: [{ kind, names, output, place: { line: 10 } }],
});

export const asked = (...requests) => ({ requests });

export async function examine(files, context = {}) {
  return examineChanges([files].flat(), { requests: [], failures: [], ...context });
}

async function warnings(files, context) {
  const { findings, notExamined } = await examine(files, context);
  expect(notExamined).toEqual([]);
  return [...new Set(findings.filter(({ severity }) => severity === "warning").map(({ rule }) => rule))];
}

/** Each case is `title: [files, context?]`. */
export function leavesAlone(cases) {
  it.each(Object.entries(cases))("leaves alone %s", async (_, [files, context]) => {
    expect(await warnings(files, context)).toEqual([]);
  });
}

export function flags(rule, cases) {
  it.each(Object.entries(cases))("flags %s", async (_, [files, context]) => {
    expect(await warnings(files, context)).toEqual([rule]);
  });
}

/** For each language, a test file's path and the lines around the body of its one test. */
export const FILES = {
  typescript: ["test/cart.test.ts", "it('sums', async () => {", "});"],
  javascript: ["test/cart.test.js", "test('sums', (t) => {", "});"],
  python: ["tests/test_cart.py", "def test_sums(self):", ""],
  go: ["cart_test.go", "package cart\n\nfunc TestSums(t *testing.T) {", "}"],
  rust: ["src/cart.rs", "#[cfg(test)]\nmod tests {\n#[test]\nfn sums() {", "}\n}"],
  java: ["src/test/java/CartTest.java", "class CartTest {\n@Test\nvoid sums() {", "}\n}"],
  csharp: ["Shop.Tests/CartTests.cs", "public class CartTests {\n[Fact]\npublic void Sums() {", "}\n}"],
  rspec: ["spec/cart_spec.rb", "RSpec.describe Cart do\nit 'sums' do", "end\nend"],
  minitest: ["test/cart_test.rb", "class CartTest < Minitest::Test\ndef test_sums", "end\nend"],
  php: ["tests/CartTest.php", "<?php\nclass CartTest {\npublic function testSums(): void\n{", "}\n}"],
  elixir: ["test/cart_test.exs", 'defmodule CartTest do\ntest "sums" do', "end\nend"],
  kotlin: ["src/test/CartTest.kt", "class CartTest {\n@Test\nfun sums() {", "}\n}"],
  swift: ["Tests/CartTests.swift", "class CartTests: XCTestCase {\nfunc testSums() throws {", "}\n}"],
  cpp: ["test/cart_test.cc", "TEST(Cart, Sums) {", "}"],
  dart: ["test/cart_test.dart", "void main() {\ntest('sums', () {", "});\n}"],
};

const indented = (body) => body.replace(/^/gm, "    ");

export function testFile(language, body) {
  const [, opening, closing] = FILES[language];
  return `${opening}\n${indented(body)}\n${closing}\n`;
}

/** Turns rows of `[language, body before, body after]` into cases: once as whole files, once as fragments. */
export function bodyEdits(rows) {
  const cases = rows.flatMap(([language, before, after]) => {
    const [path] = FILES[language];
    const title = `${language} ${JSON.stringify(before)} to ${JSON.stringify(after)}`;
    return [
      [title, [whole(path, testFile(language, before), testFile(language, after))]],
      [`${title} in a fragment`, [fragment(path, indented(before), indented(after))]],
    ];
  });
  return Object.fromEntries(cases);
}

/** One exact assertion in each language. */
export const EXACT = {
  typescript: "expect(total(cart)).toBe(100);",
  javascript: "assert.strictEqual(total(cart), 100);",
  python: "assert total(cart) == 100",
  go: 'if got := Total(cart); got != 100 {\n\tt.Errorf("got %d", got)\n}',
  rust: "assert_eq!(total(&cart), 100);",
  java: "assertEquals(100, cart.total());",
  csharp: "Assert.Equal(100, cart.Total());",
  rspec: "expect(cart.total).to eq(100)",
  minitest: "assert_equal 100, cart.total",
  php: "$this->assertSame(100, $cart->total());",
  elixir: "assert Cart.total(cart) == 100",
  kotlin: "assertEquals(100, cart.total())",
  swift: "XCTAssertEqual(cart.total(), 100)",
  cpp: "EXPECT_EQ(Total(cart), 100);",
  dart: "expect(total(cart), equals(100));",
};

export const inEveryLanguage = (edit) =>
  bodyEdits(Object.entries(EXACT).map(([language, assertion]) => [language, ...edit(assertion, language)]));
