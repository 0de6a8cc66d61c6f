import { describe, expect, it } from "vitest";
import { importLinter } from "../../../src/evidence/runners/python/import-linter.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("import-linter", () => {
  it.each([
    ["lint-imports --help", undefined],
    ["lint-imports --config setup.cfg", { targets: [], filters: [] }],
    ["import-linter lint --contract layers", { targets: [], filters: ["--contract layers"] }],
  ])("matches %s", (command, expected) => {
    expect(importLinter.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "import-linter/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Contracts: 0 kept, 1 broken.",
          counts: { passed: 0, failed: 1 },
          failures: ["Core stays below the web layer"],
        },
      ],
    ],
    [
      "import-linter/no-contracts",
      [{ outcome: "empty", basis: "summary", line: "No contracts found in the configuration." }],
    ],
    [
      "import-linter/pass",
      [{ outcome: "passed", basis: "summary", line: "Contracts: 1 kept, 0 broken.", counts: { passed: 1, failed: 0 } }],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(importLinter, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "import-linter/pass",
      "tail 1",
      [{ outcome: "passed", basis: "summary", line: "Contracts: 1 kept, 0 broken.", counts: { passed: 1, failed: 0 } }],
    ],
    [
      "import-linter/fail",
      "tail 5",
      [{ outcome: "failed", basis: "progress", line: "app.core is not allowed to import app.web:" }],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(importLinter, cut(capture(id).lines, filter))).toEqual(expected);
  });
});
