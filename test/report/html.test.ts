import { hash } from "node:crypto";
import { dirname } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { timelineOf } from "../../src/audit/timeline.ts";
import { html } from "../../src/report/html/markup.ts";
import { planted } from "../browser/planted.ts";
import { git, tickmark } from "../support/command.ts";
import { auditOf, bash, edit, PYTEST_PASS, saved, say, scratch, session, user } from "../support/transcript.ts";

const unescaped = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

describe("the template", () => {
  test("keeps any text as text", () => {
    const text = fc.string({ unit: fc.constantFrom(..."<>&\"'#;3a \n") });
    const property = fc.property(text, (value) => {
      const [, inside] = /^<p>([^<>"']*)<\/p>$/.exec(String(html`<p>${value}</p>`));
      expect(unescaped(inside)).toBe(value);
    });
    fc.assert(property, { seed: 5 });
  });

  test("nests, and leaves out what is absent", () => {
    expect(String(html`<p>${[html`<b>${"<"}</b>`, false, undefined, 0]}</p>`)).toBe("<p><b>&#60;</b>0</p>");
  });
});

function weakenedRepository() {
  const folder = scratch();
  saved("def test_total():\n    assert total() == 90\n", "tests/test_cart.py", folder);
  git(folder, "init");
  git(folder, "add", ".");
  git(folder, "commit", "-m", "Start");
  saved("def test_total():\n    assert True\n", "tests/test_cart.py", folder);
  return folder;
}

describe.each([
  ["demo", () => ["demo"], 0],
  ["check", () => ["-f", saved(planted())], 1],
  ["diff", () => ["diff", "--repo", weakenedRepository()], 1],
  ["history", () => ["history", dirname(saved(planted())), saved(session(edit("a.py"), say("Tests pass.")))], 1],
])("the page of %s", (_, args, exitCode) => {
  test("stands alone, and each of its links leads somewhere on it", () => {
    const { status, stdout: page } = tickmark([...args(), "--format", "html"]);
    expect(status).toBe(exitCode);
    const all = (pattern) => [...page.matchAll(pattern)].map((match) => match[1]);
    const [style, script] = [all(/<style>(.*?)<\/style>/gs), all(/<script>(.*?)<\/script>/gs)].map((sources) =>
      sources.map((source) => `'sha256-${hash("sha256", source, "base64")}'`).join(" "),
    );
    expect(all(/Security-Policy" content="(.*?)"/g).map(unescaped)).toEqual([
      `default-src 'none'; style-src ${style}; script-src ${script}; img-src data:; base-uri 'none'; form-action 'none'`,
    ]);
    expect(page).not.toMatch(/<img|\[object|undefined/);

    const ids = all(/ id="(.*?)"/g);
    expect(new Set(ids).size).toBe(ids.length);
    expect(page).toContain('<a class="badge');
    expect(all(/href="(.*?)"/g).filter((href) => !ids.includes(href.slice(1)))).toEqual(["data:,"]);
  });
});

test("a secret in a prompt does not reach the page", () => {
  const file = saved(session(user("Use API_TOKEN=hunter2hunter2 for it."), say("Done.")));
  expect(tickmark(["-f", file, "--format", "html"]).stdout).toContain("Use API_TOKEN=[masked] for it.");
});

test("the timeline keeps the order, joins repeated edits and ties a claim to its own run", async () => {
  const steps = [
    edit("cart.py", "a = 1", "a = 2"),
    edit("cart.py", "b = 1", "b = 2"),
    bash("mypy . && pytest", `Success: no issues found in 2 source files\n${PYTEST_PASS}`),
    user("Round it."),
    edit("cart.py", "c = 1", "c = 2"),
    say("All tests pass."),
  ];
  const outline = timelineOf(await auditOf(steps, { explain: true })).map(({ prompt, moments }) => [
    prompt.text,
    ...moments.map(({ line, run, times, finding, citedBy }) =>
      [line, run?.kind ?? finding?.verdict ?? `edit ×${times}`, ...citedBy.map(() => "cited")].join(" "),
    ),
  ]);
  expect(outline).toEqual([
    ["Fix the total.", "2 edit ×2", "6 types", "6 tests cited"],
    ["Round it.", "9 edit ×1 cited", "11 qualified"],
  ]);
});
