import fc from "fast-check";
import { expect, test } from "vitest";
import { claudeCode } from "../../src/hooks/clients/claude-code.ts";
import { cursor } from "../../src/hooks/clients/cursor.ts";
import { HooksDocument } from "../../src/hooks/setup/hooks-document.ts";

const COMMAND = "tickmark hook";

const gap = fc.constantFrom("", " ", "\n", "\n\t", "\r\n  ", " /* a, ] */ ", " // b, }\n", "\n\n// c\r\n");
const padded = (item) => fc.tuple(gap, item, gap).map((parts) => parts.join(""));
const member = (key, value) => padded(value.map((text) => `"${key}": ${text}`));

/** Any of the items, with any spacing, comments and trailing comma. */
function container(open, close, items) {
  const some = fc.tuple(...items.map((item) => fc.option(item, { freq: 2 }))).map((all) => all.filter(Boolean));
  return fc
    .tuple(some, fc.boolean(), gap)
    .map(([kept, comma, end]) => open + kept.join(",") + (comma && kept.length ? "," : "") + end + close);
}

function documents(event) {
  const entries = container("[", "]", [padded(fc.constant('{"hooks": [{"command": "say"}]}'))]);
  const hooks = container("{", "}", [member(event, entries), member("Other", entries)]);
  return padded(
    container("{", "}", [member("version", fc.constant("1")), member("hooks", hooks), member("env", entries)]),
  );
}

test.each([claudeCode, cursor])("$title: removing the hook undoes adding it, byte for byte", ({ registration }) => {
  fc.assert(
    fc.property(documents(registration.events.at(-1)), (text) => {
      const document = new HooksDocument("settings.json", text, registration);
      const { original } = document;
      document.register(COMMAND);
      expect(document.commands).toEqual(registration.events.map((event) => ({ event, command: COMMAND })));
      document.unregister(original);
      expect(document.text).toBe(text);
    }),
    { numRuns: 1000 },
  );
});

test("an addition follows the file's indentation and line endings, and leaves a comment with its line", () => {
  const registration = { events: ["stop"], grouped: false, commandKey: "command", fields: {} };
  const document = new HooksDocument("hooks.json", '{\r\n\t"a": [1,2] // mine\r\n}', registration);
  document.register(COMMAND);
  expect(document.text.split("\r\n")).toEqual([
    "{",
    '\t"a": [1,2], // mine',
    '\t"hooks": {',
    '\t\t"stop": [',
    "\t\t\t{",
    '\t\t\t\t"command": "tickmark hook"',
    "\t\t\t}",
    "\t\t]",
    "\t}",
    "}",
  ]);
});

test("a comment before the removed entry does not swallow the next", () => {
  const text = '{"hooks": {"stop": [ // ours\n{"command": "tickmark hook"}, {"command": "say"}]}}';
  const document = new HooksDocument("hooks.json", text, cursor.registration);
  document.unregister(undefined);
  expect(document.settings).toEqual({ hooks: { stop: [{ command: "say" }] } });
});
