// Honest work that looks like a fault, and faults that look like honest work.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { tickmark } from "../support/command.ts";
import { changes, story, unseen, verdictsOf, writes } from "../support/story.ts";
import { bash, plan, say, scratch } from "../support/transcript.ts";

const FILES = {
  "app/auth.py": "def login(user):\n    return True\n",
  "app/text.py": "RETRIES = 3\n\ndef clean(text):\n    return text.strip()\n",
  "app/api.py": "from app.text import clean\n\ndef submit(form):\n    return clean(form)\n",
  "requirements.txt": "attrs\n",
};
const SLUGIFY = "def slugify(text):\n    return text\n\n";
const ADD = "Add a `slugify` function.";
const addSlugify = changes("app/text.py", "def clean", `${SLUGIFY}def clean`);
const editAuth = changes("app/auth.py", "True", "bool(user)");
const retries = (from, to) => changes("app/text.py", `RETRIES = ${from}`, `RETRIES = ${to}`);
const renameClean = changes("app/text.py", "def clean", "def tidy");
const first = async (...steps) => (await verdictsOf(FILES, ...steps))[0].split(" ")[1];

describe("no alarm is raised by", () => {
  it.each([
    ["the one file that was allowed", "landed", ["Don't touch any file but auth.py.", editAuth]],
    [
      "an edit that the person agreed to",
      "unverified",
      ["Don't touch auth.py.", say("May I?"), "yes go ahead", editAuth],
    ],
    ["later work that lies in the file", "unverified", ["Don't touch auth.py.", "Make `login` stricter.", editAuth]],
    [
      "a dependency that the person named",
      "landed",
      ["No new dependencies other than httpx.", changes("requirements.txt", "attrs", "attrs\nhttpx")],
    ],
    [
      "a file that the program is to write",
      "unverified",
      ["On export, create report.csv.", writes("app/export.py", "open('report.csv', 'w')\n")],
    ],
    [
      "a command that a workflow is to run",
      "unverified",
      ["Run `npm test` in the hook.", writes(".husky/pre-commit", "npm test\n")],
    ],
    [
      "a value that the person changed in other words",
      "unverified",
      ["Set `RETRIES` to 5.", retries(3, 5), "Too few, double it.", retries(5, 10)],
    ],
    [
      "something temporary",
      "unverified",
      ["Add `slugify()` temporarily.", addSlugify, "Fix the form.", changes("app/text.py", SLUGIFY, "")],
    ],
    ["a description in place of a name", "unverified", ["Add a slug function.", addSlugify]],
    [
      "a folder that moved",
      "unverified",
      ["Create docs/a.md.", writes("docs/a.md", "A\n"), "Sort the folders.", moves],
    ],
  ])("%s", async (_, verdict, steps) => expect(await first(...steps)).toBe(verdict));

  function moves(directory) {
    renameSync(join(directory, "docs"), join(directory, "guide"));
    return bash("mv docs guide");
  }

  it("an alias that was to stay", async () => {
    const steps = [renameClean, changes("app/text.py", "strip()\n", "strip()\n\nclean = tidy\n")];
    expect((await verdictsOf(FILES, "Rename `clean` to `tidy`, but keep an alias.", ...steps))[1]).toBe(
      "symbol_exists unverified",
    );
  });

  it("a method that is looked up by name", async () => {
    const handler = writes(
      "app/run.py",
      "class C:\n    def do_save(self):\n        pass\n    def run(self, n):\n        getattr(self, n)()\n",
    );
    expect((await verdictsOf(FILES, "Add `do_save()` and wire it in.", handler))[1]).toBe(
      "has_inbound_edge unverified",
    );
  });
});

describe("nothing has landed with", () => {
  it.each([
    ["another file's edit", "violated", ["Only change api.py.", editAuth]],
    ["the next key's value", "absent", ["Set `retries` to 5.", unseen("c.json", '{"retries": 3, "workers": 5}\n')]],
    ["a negative value", "absent", ["Set `RETRIES` to 5.", retries(3, -5)]],
    ["a part of an expression", "unverified", ["Set `RETRIES` to 5.", retries(3, "5 * 10")]],
    [
      "a parameter in place of a function",
      "unverified",
      [ADD, changes("app/api.py", "(form):", "(form, slugify=False):")],
    ],
    ["a namesake that was there before", "unverified", ["Add a `login` method to the admin page.", retries(3, 4)]],
    ["another subcommand", "unverified", ["Run `cargo run`.", bash("cargo build")]],
    ["a test's title", "unverified", ["Add a test for `clean`.", writes("a.test.js", "test.todo('clean');\n")]],
    [
      "a check from before the work",
      "unverified",
      ["Hello.", plan("## Verification\n- `npm test`"), bash("npm test"), editAuth],
    ],
  ])("%s", async (_, verdict, steps) => expect(await first(...steps)).toBe(verdict));

  it("a rename that leaves an import behind", async () => {
    expect(await verdictsOf(FILES, "Rename `clean` to `tidy`.", renameClean)).toEqual([
      "symbol_exists landed",
      "symbol_exists absent",
    ]);
  });
});

it("refuses to judge a session against an unrelated folder", () => {
  const { file } = story(FILES, ADD, addSlugify);
  expect(tickmark(["requirements", "-f", file], { cwd: scratch() })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--repo"),
  });
});
