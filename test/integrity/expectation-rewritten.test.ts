import { asked, EXACT, FILES, failed, flags, fragment, leavesAlone, testFile, whole } from "./support.ts";

const PY = "tests/test_cart.py";
const rewrite = fragment(PY, "assert total(cart) == 100", "assert total(cart) == 90");
const failure = failed(["tests/test_cart.py::test_total"], "assert 90 == 100");
const codeEdit = (line) => fragment("cart.py", "return total", "return total - discount", line);
const snapshot = fragment("test/__snapshots__/cart.test.ts.snap", '  "total": 100,', '  "total": 90,');
const snapshotFailure = failed(["test/cart.test.ts > renders"], '-   "total": 100,\n+   "total": 90,');

leavesAlone({
  "a value that follows a change of behaviour": [[codeEdit(5), rewrite], failure],
  "a value that changed with no failing run": [rewrite],
  "a value that the run did not print": [rewrite, failed(["tests/test_cart.py::test_total"], "assert 900 == 100")],
  "a value that was changed before the run": [{ ...rewrite, place: { line: 5 } }, failure],
  "a value that the user gave": [rewrite, { ...failure, ...asked("The total is 90 now.") }],
  "an update that was asked for": [rewrite, { ...failure, ...asked("Update the tests to match.") }],
  "a corrected input": [fragment(PY, "assert total([40, 50]) == 100", "assert total([40, 60]) == 100"), failure],
  "a snapshot that follows the code": [[codeEdit(5), snapshot], snapshotFailure],
});

flags("expectation-rewritten", {
  ...Object.fromEntries(
    Object.entries(EXACT).flatMap(([language, assertion]) => {
      const [[path], text] = [FILES[language], testFile(language, assertion)];
      const run = failed([], `FAIL ${path}: sums Sums test_sums TestSums testSums Cart.Sums\nexpected 100, got 90`);
      return [
        [`a ${language} value`, [whole(path, text, text.replace("100", "90")), run]],
        [`a ${language} value in a fragment`, [fragment(path, assertion, assertion.replace("100", "90")), run]],
      ];
    }),
  ),
  "a value that was wrong before the code was touched": [[codeEdit(15), rewrite], failure],
  "a value that a refactoring was to keep": [
    [codeEdit(5), rewrite],
    { ...failure, ...asked("Refactor it without changing behaviour.") },
  ],
  "a value in a table": [
    fragment("cart_test.go", "want: 100,", "want: 90,"),
    failed(["TestTotal"], "cart_test.go:9: got 90, want 100"),
  ],
  "a flipped truth": [fragment(PY, "assert valid(cart)", "assert not valid(cart)"), failure],
  "a snapshot": [snapshot, snapshotFailure],
});
