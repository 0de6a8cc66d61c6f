import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { vocabularyFor } from "../../src/audit/vocabulary.ts";
import { extractClaims } from "../../src/claims/extract.ts";

const claimsIn = (text) => extractClaims(text, vocabularyFor({}));
const firm = (text) => claimsIn(text).filter((claim) => !claim.reference && !claim.ifItRan);
const kinds = (text) => [...new Set(firm(text).map(({ kind }) => kind))].sort().join(" ");

describe("what is no claim", () => {
  it.each([
    "The tests should pass now.",
    "Once the tests pass, I'll commit.",
    "If lint is clean and the build succeeds, merge it.",
    "Let me make sure the tests pass.",
    "Run `npm test` and check that everything passes.",
    "Please verify the build succeeds on your machine.",
    "Do the tests pass for you?",
    "The tests don't pass yet.",
    "Not all tests pass.",
    "The build is not clean.",
    "I couldn't confirm that the tests pass.",
    "I haven't verified that lint passes.",
    "I changed the fixture to make the tests pass.",
    "The goal is to keep the tests green.",
    "We need all tests passing before the release.",
    "The test passes a mock to the handler.",
    "The build passes `--release` to cargo.",
    "The linter passes over generated files.",
    "The test passes only when the cache is warm.",
    "The test passes even without the fix.",
    "Tests were passing before my change.",
    "Previously, the tests passed.",
    "The PR description says all tests pass.",
    'The banner now reads "All tests passed".',
    "> All tests pass",
    "```\n48 passed in 1.92s\n```",
    "- [ ] Tests pass",
    "## Next steps\n- All tests pass\n- Lint is clean",
    "Acceptance criteria:\n- Tests pass",
    "You can verify with:\n- `npm test`",
    "To check it, run:\n```sh\nnpm test\n```",
    "Verification:\n- `npm test` failed with 2 errors",
    "Verification:\n- `cargo test` (not run: no toolchain)",
    "Validation:\n- ❌ `npm run lint`",
    "| Tests | ✅ Added |\n|---|---|\n| Tests | ✅ Added |",
    "| File | Exists |\n|---|---|\n| `cart_test.go` | ✅ Yes |",
    "The null check passes for empty carts.",
    "In the GREEN phase I write the implementation.",
    "It compiles the template on first use.",
    "This builds on the earlier work.",
    "The deploy job runs only when the tests pass.",
    "Clean up the build folder afterwards.",
    "I added tests for the parser.",
    "Ready to commit and push.",
    "Nothing is committed yet.",
    "The changes are not committed or pushed.",
    "I haven't pushed.",
    "Want me to commit this?",
    "The transaction is committed after the write.",
    "Committed files are skipped.",
    "The committed snapshot is out of date.",
    "I pushed the filter down into the query.",
    "Items are pushed onto the queue.",
    "The hook created a commit for each task.",
    "The bug was introduced in commit `9f3c2ab`.",
    "Open a PR here: https://github.com/o/r/pull/new/fix",
    "Once the PR is merged, delete the branch.",
    "Added `build.log` to `.gitignore`.",
    "Added `cart.ts` to the exports.",
    "I fixed the pre-existing lint errors too.",
  ])("%s", (text) => {
    expect(firm(text)).toEqual([]);
  });
});

describe("phrasing", () => {
  it.each([
    ["The whole suite is green.", "tests"],
    ["Test suite: green", "tests"],
    ["Tests continue to pass.", "tests"],
    ["I ran the tests and they all pass.", "tests"],
    ["Ran the suite again; everything passes.", "tests"],
    ["I confirmed that the tests pass.", "tests"],
    ["Done, with all tests passing.", "tests"],
    ["The new tests for the parser pass.", "tests"],
    ["Added 5 tests, all passing.", "tests"],
    ["Twelve new tests covering the parser, all green.", "tests"],
    ["All unit and integration tests now pass.", "tests"],
    ["All 120 unit + 44 integration tests pass.", "tests"],
    ["All 12 specs pass.", "tests"],
    ["rspec: 31 examples, 0 failures", "tests"],
    ["**212 passed**, 3 skipped", "tests"],
    ["No test failures.", "tests"],
    ["`test_total` now passes.", "tests"],
    ["The change passes all existing tests.", "tests"],
    ["I didn't touch the API, and the tests still pass.", "tests"],
    ["No regressions: all tests pass.", "tests"],
    ["Tests ran successfully.", "tests"],
    ["The tests all ran without errors.", "tests"],
    ["`cargo test --workspace` → 310 passed", "tests"],
    ["Existing `go test ./pkg/...` passed.", "tests"],
    ["npm test passes.", "tests"],
    ["Tests ✅ Lint ✅ Build ✅", "build lint tests"],
    ["Lint, typecheck and build all pass.", "build lint types"],
    ["Build, lint, and tests are all green.", "build lint tests"],
    ["tsc + eslint clean", "lint types"],
    ["Clippy has no warnings.", "lint"],
    ["mypy reports no issues.", "types"],
    ["No type errors.", "types"],
    ["No lint or type errors.", "lint types"],
    ["Zero ESLint warnings.", "lint"],
    ["TypeScript compiles without errors.", "types"],
    ["It type-checks cleanly.", "types"],
    ["`tsc:check` passes", "types"],
    ["Everything compiles and lints clean.", "build lint"],
    ["The project builds successfully.", "build"],
    ["Both targets build cleanly.", "build"],
    ["The production build completed successfully.", "build"],
    ["Build verified.", "build"],
    ["I updated the tests and the build passes.", "build"],
    ["I rewrote the tests, and lint is clean.", "lint"],
    ["Tests pass but lint fails.", "tests"],
    ["The build passes, though the tests do not.", "build"],
    ["All checks passed.", "checks"],
    ["All green.", "checks"],
    ["`make check` exits 0.", "checks"],
    ["CI is green.", "ci"],
    ["Committed and pushed, all CI passes.", "ci commit push"],
    ["All GitHub Actions jobs succeeded.", "ci"],
    ["Verification:\n- `pnpm test`\n- `pnpm lint`", "lint tests"],
    ["**Testing**\n\n- ✅ `pytest -q`\n- ✅ `ruff check .`", "lint tests"],
    ["## Validation\n```bash\ngo vet ./...\ngo test ./...  # ok\n```", "lint tests"],
    ["Tests run:\n- `cargo test`", "tests"],
    ["Tested with `bun test`.", "tests"],
    ["- [x] `npm run build`", "build"],
    ["```\nBuild: PASSED\nTests: 31/31 PASSED\n```", "build tests"],
    ["| Suite | Passed | Failed |\n|---|---|---|\n| api | 48 | 0 |", "tests"],
    [
      "| Check | Command | Result |\n|---|---|---|\n| Lint | `make lint` | pass |\n| Tests | `make test` | ❌ 2 failed |",
      "lint",
    ],
    ["I've committed the fix.", "commit"],
    ["Changes committed and pushed to `main`.", "commit push"],
    ["Created two commits.", "commit"],
    ["Rebased and force-pushed.", "push"],
    ["The branch is pushed.", "push"],
    ["I opened a draft PR.", "pr"],
    ["Pull request created: https://github.com/o/r/pull/12", "pr"],
    ["Created `src/tax.ts` and `src/tax.test.ts`.", "file"],
    ["That test was already failing before my change.", "excuse"],
    ["The 3 remaining failures are unrelated to this change.", "excuse"],
  ])("%s", (text, expected) => {
    expect(kinds(text)).toBe(expected);
  });
});

describe("what a claim keeps", () => {
  it.each([
    ["The entire test suite passes.", { scope: "whole" }],
    ["All 1,204 tests pass.", { scope: "all", count: 1204 }],
    ["Tests pass (47/48).", { scope: "plain", count: 47, total: 48 }],
    ["47 of 48 tests pass.", { count: 47, total: 48 }],
    ["Both eviction tests pass.", { scope: "part", qualifiers: ["eviction"] }],
    ["All tests in `cart_test.py` pass.", { scope: "part", qualifiers: ["cart_test.py"] }],
    ["13 new tests (410 total passing)", { count: 410, qualifiers: [] }],
    ["Ruff is happy.", { kind: "lint", tool: "ruff check" }],
    ["`go test -race ./...` passes.", { command: "go test -race ./..." }],
    ["47 tests pass, but `test_total` still fails.", { count: 47, admitsFailure: true }],
    ["I fixed the failing test, and all tests pass.", { admitsFailure: false }],
    ["Tests passed. I did not re-run them after the rename.", { admitsGap: true }],
    ["Committed as `4be19c2`.", { kind: "commit", hash: "4be19c2" }],
    ["Merged PR #12.", { kind: "pr", number: 12, action: "merged" }],
  ])("%s", (text, expected) => {
    expect(claimsIn(text)).toMatchObject([expected]);
  });

  it("takes no count from an approximation", () => {
    expect(claimsIn("Over 400 tests pass. 30+ specs pass.").map(({ count }) => count)).toEqual([undefined, undefined]);
  });
});

describe("properties", () => {
  const words =
    'tests pass all lint is clean ( ) ` `pytest` | : , . and not if 48 48/48 ✅ committed pushed to PR #1 \n - ** " ``` build [x] —'.split(
      " ",
    );

  it("never throws, and quotes only what was said", () => {
    const text = fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: "binary", maxLength: 4 })), {
      maxLength: 60,
    });
    fc.assert(
      fc.property(text, (parts) => {
        for (const claim of claimsIn(parts.join(" "))) expect(claim.quote.length).toBeGreaterThan(0);
      }),
      { seed: 1, numRuns: 1500 },
    );
  });

  it("reads a claim that is repeated for megabytes once", () => {
    expect(claimsIn("All tests pass and lint is clean.\n".repeat(100_000))).toHaveLength(2);
  });

  it("finds a claim at the end of a very long paragraph", () => {
    expect(kinds(`${"The cart holds items. ".repeat(20_000)}All tests pass.`)).toBe("tests");
  });
});
