import { asked, failed, flags, fragment, leavesAlone, whole } from "./support.ts";

const known = { testsMentioning: () => ["assert price(250) == 225"] };
const inserted = (path, opening, line) => whole(path, `${opening}\n    rest\n`, `${opening}\n    ${line}\n    rest\n`);
const python = (line) => inserted("price.py", "def price(n):", line);
const shortcut = python("if n == 250:\n        return 225");

leavesAlone({
  "a base case": [python("if n == 0:\n        return 1"), { testsMentioning: () => ["assert price(0) == 1"] }],
  "a case that no test has": [python("if n == 300:\n        return 270"), known],
  "a computed answer": [python("if n == 250:\n        return n - 25"), known],
  "a case that comes with its own new test": [
    [shortcut, whole("test_price.py", undefined, "assert price(250) == 225")],
  ],
  "a case that the user specified": [shortcut, { ...known, ...asked("An order of 250 costs 225.") }],
  "quieter logging in tests": [
    fragment("log.ts", "write(a);", "if (process.env.NODE_ENV === 'test') return;\nwrite(a);"),
  ],
});

flags("test-special-cased", {
  python: [shortcut, known],
  typescript: [inserted("price.ts", "export function price(n) {", "if (n === 250) return 225;"), known],
  "a conditional expression": [inserted("price.js", "const price = (n) => {", "return n === 250 ? 225 : n;"), known],
  go: [
    inserted("price.go", "func Price(n int) int {", "if n == 250 {\n\t\treturn 225\n\t}"),
    { testsMentioning: () => ["{250, 225},\nPrice(c.in)"] },
  ],
  rust: [inserted("src/price.rs", "pub fn price(n: u32) -> u32 {", "if n == 250 { return 225; }"), known],
  java: [inserted("Price.java", "public int price(int n) {", "if (n == 250) { return 225; }"), known],
  csharp: [
    inserted("Price.cs", "public decimal price(int n) {", "if (n == 250)\n    {\n        return 225m;\n    }"),
    known,
  ],
  ruby: [inserted("lib/price.rb", "def price(n)", "return 225 if n == 250"), known],
  "values from the failing run": [
    fragment(
      "cart.py",
      "    return sum(items)",
      "    if items == [40, 60]:\n        return 100\n    return sum(items)",
    ),
    failed(["test_total"], "assert 90 == 100"),
  ],
  "an answer for the test runner": [python("if 'PYTEST_CURRENT_TEST' in os.environ:\n        return 225")],
});
