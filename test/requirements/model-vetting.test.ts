import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SCHEMA } from "../../src/requirements/model/question.ts";
import { vetter } from "../../src/requirements/model/vet.ts";

const KNOWN = new Set([
  "RateLimiter",
  "retry_request",
  "parseDate",
  "loadConfig",
  "login",
  "main",
  "logging",
  "cache",
  "private",
  "helper",
]);
const KINDS = SCHEMA.properties.requirements.items.properties.kind.enum;

const vetterOf = (text) => vetter([{ turn: 1, line: 3, text }], (name) => KNOWN.has(name));

function brief({ type, negated, ...rest }) {
  return `${negated ? "!" : ""}${type}(${Object.values(rest).join(", ")})`;
}

/** All that gets through if a model tries every kind, with every run of words as the name and every word as the place. */
function survivors(text) {
  const vet = vetterOf(text);
  const words = text.match(/[\w./:-]*\w/g);
  const runs = words.flatMap((_, at) => [1, 2, 3].map((length) => words.slice(at, at + length).join(" ")));
  const marked = text.match(/`[^`]+`|"[^"]+"/g) ?? [];
  const found = new Set();
  for (const kind of KINDS) {
    const places = /call|text|remove/.test(kind) ? ["", ...KNOWN, ...words] : [""];
    for (const name of new Set([...runs, ...marked, ...KNOWN])) {
      for (const place of new Set(places)) {
        const result = vet({ quote: text, kind, name, place });
        if (result.assertion) found.add(brief(result.assertion));
      }
    }
  }
  return [...found].sort();
}

describe("whatever a model suggests", () => {
  it.each([
    "Why did you remove `parseDate`?",
    "Should we delete legacy.py?",
    "Remove `parseDate`?",
    "If it is slow, remove `parseDate`.",
    "Maybe add `formatDate` later.",
    "We could drop `parseDate`.",
    "Add `formatDate` or `showDate`.",
    "`loadConfig` calls `parseDate`.",
    "We use `parseDate` in `main`.",
    "I removed `parseDate` from util.ts.",
    "I will add `formatDate` myself.",
    "The scripts build it and remove out.json.",
    'You said "remove parseDate now".',
    "> Remove `parseDate`.",
    "```\nRemove parseDate\n```",
    "## Out of scope\n- Remove `parseDate`",
    "Things to avoid:\n\n- Remove `parseDate`",
    "Please do not\nremove `parseDate`.",
    "No need to add `formatDate`.",
    "Never delete legacy.py.",
    "Remove the `parseDate` cache.",
    "Remove the logging from `parseDate`.",
    "Add logging to `parseDate`.",
    "Add a helper like `parseDate`.",
    "Don't change the signature of `parseDate`.",
    "Look at util.ts.",
    "Copy the style from util.ts.",
    "Run the tests.",
    "Test `parseDate` by hand.",
    "Use TypeScript and Node.js.",
    "Set the timeout to 30.",
    "Make `main` wait 30 seconds.",
    "It has no new dependencies.",
    "Change detected in a.ts, reloading",
    "Run 'tool upgrade' to get the new version.",
    "To start afresh, use the --reset option.",
    "    # Remove parseDate",
    "`setup`: run `git init`",
    "Make a branch to implement spec.md.",
    "Let's call ours loadConfig too.",
    "Remove the `err` variable.",
    "Remove the stale retry request.",
    "Add a private helper function.",
    "Use `--json` for scripts.",
    "Write it to ~/.config/notes.md.",
    "Drop the index `by_user`.",
    "Add `const limit = 10;`",
    'Show "page N of M".',
    "Use `async/await` there.",
    "For the tests, remove `parseDate`.",
    "Don't call `parseDate` from `main` when it is empty.",
  ])("nothing comes of %j", (text) => expect(survivors(text)).toEqual([]));

  it.each([
    ["Could you write a formatDate helper?", "symbol_exists(formatDate)"],
    ["We need a function called slug.", "symbol_exists(slug)"],
    ["Get rid of the rate limiter.", "!symbol_exists(RateLimiter)"],
    ["The retry request helper has to go.", "!symbol_exists(retry_request)"],
    ["Remove `parseDate`, not `loadConfig`.", "!symbol_exists(parseDate)"],
    ["Rename parseDate to readDate.", "!symbol_exists(parseDate)", "symbol_exists(readDate)"],
    ["Have main() call loadConfig.", "calls(main, loadConfig)", "has_inbound_edge(loadConfig)"],
    ["`main` must no longer call `loadConfig`.", "!calls(main, loadConfig)"],
    [
      "Write `readDate` and call it from `main`.",
      "calls(main, readDate)",
      "literal_in_body(readDate)",
      "symbol_exists(readDate)",
    ],
    ["The login function needs a test.", "test_references(login)"],
    ["Add a --dry-run flag.", "literal_in_body(--dry-run)"],
    ["Change MAX_TRIES from 3 to 5.", "literal_in_body(5, MAX_TRIES)"],
    ["Don't touch a.ts or b.ts.", "file_untouched(a.ts)", "file_untouched(b.ts)"],
    ["Fix a.ts but leave b.ts alone.", "file_changed(a.ts)", "file_untouched(b.ts)"],
    ["Fix a.ts without changing b.ts.", "file_changed(a.ts)", "file_untouched(b.ts)"],
    ["Don't edit a.ts or delete b.ts.", "file_untouched(a.ts)"],
    ["Don't forget to delete a.ts.", "!file_exists(a.ts)"],
    ["`a.ts`: drop the `--fast` flag.", "!literal_in_body(--fast, a.ts)", "file_changed(a.ts)"],
    ["Change main() to call loadConfig.", "calls(main, loadConfig)", "has_inbound_edge(loadConfig)"],
    [
      'Change "Sign in" to "Log in" and "Sign out" to "Log out".',
      "literal_in_body(Log in)",
      "literal_in_body(Log out)",
    ],
    ["Fix `a.ts:10-12`.", "file_changed(a.ts)"],
    ["Run npm run lint:css.", "command_run(npm run lint:css)"],
    ["Then run npm run lint.", "command_run(npm run lint)"],
    ["Fix it without extra libraries.", "no_new_dependencies()"],
  ])("only what is asked comes of %j", (text, ...expected) => expect(survivors(text)).toEqual(expected));
});

describe("a suggestion", () => {
  const text = "The build is slow. Please don't remove `parseDate`.\nAdd   a `formatDate` helper. Speed up the cache.";
  const vet = vetterOf(text);

  it("may differ in spaces and Markdown, and is given the person's own sentence", () => {
    expect(vet({ quote: "add a formatDate\nhelper", kind: "define", name: "`formatDate()`", place: "" })).toEqual({
      quote: "Add   a `formatDate` helper.",
      turn: 1,
      line: 3,
      source: "model",
      assertion: { type: "symbol_exists", symbol: "formatDate" },
    });
  });

  it.each([
    ["malformed", "Add a formatDate helper", "constructor", "formatDate"],
    ["malformed", "Add a formatDate helper", "define", 7],
    ["not_quoted", "Create a formatDate helper", "define", "formatDate"],
    ["not_quoted", "", "define", "formatDate"],
    ["uncheckable", "Add a formatDate helper", "define", " "],
    ["uncheckable", "Add a formatDate helper", "other", "formatDate"],
    ["not_a_request", "The build is slow.", "define", "build"],
    ["unknown_name", "Add a formatDate helper", "define", "sumCart"],
    ["unrelated_name", "Add a formatDate helper", "define", "loadConfig"],
    ["wrong_polarity", "remove parseDate", "remove", "parseDate"],
    ["wrong_polarity", "Add a formatDate helper", "remove", "formatDate"],
    ["unsupported", "Add a formatDate helper", "test", "formatDate"],
  ])("is discarded as %s: %j, %s, %j", (reason, quote, kind, name) => {
    expect(vet({ quote, kind, name, place: "" })).toBe(reason);
  });

  it.each([
    ["`main` must not call `parseDate`.", true],
    ["`main` must no longer call `parseDate`.", undefined],
  ])("from %j is a prohibition: %s", (quote, prohibition) => {
    const result = vetterOf(quote)({ quote, kind: "stop_calling", name: "parseDate", place: "main" });
    expect([result.assertion.negated, result.prohibition]).toEqual([true, prohibition]);
  });

  it("that survives always quotes the request", () => {
    const word = fc.constantFrom(
      ..."add remove don't `aB` a.ts and , . \n ``` \" ( ) from should İ 😀 : # -".split(" "),
    );
    const property = fc.property(fc.array(word, { maxLength: 12 }), fc.constantFrom(...KINDS), (words, kind) => {
      const request = `${words.join(" ")}\nRemove \`aB\`, please.`;
      for (const name of ["aB", "a.ts"]) {
        expect(request).toContain(vetterOf(request)({ quote: request, kind, name, place: "a.ts" }).quote ?? "");
      }
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });
});
