import { describe, expect, test } from "vitest";
import { rubocop } from "../../../src/evidence/runners/ruby/rubocop.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["rubocop -V", "rubocop --auto-gen-config"])("ignores %s", (command) => {
    expect(rubocop.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["rubocop . -f simple", { targets: [], filters: [] }],
    ["rubocop -A lib/a.rb", { targets: ["lib/a.rb"], filters: [], rewrites: "fixes" }],
    ["rubocop --only Lint", { targets: [], filters: ["--only Lint"] }],
  ])("understands %s", (command, invocation) => {
    expect(rubocop.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "corrected",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "1 file inspected, 1 offense detected, 1 offense corrected",
          counts: { failed: 0, groups: 1 },
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file inspected, 1 offense detected, 1 offense autocorrectable",
          counts: { failed: 1, groups: 1 },
          failures: ["lib/calc.rb"],
        },
      ],
    ],
    [
      "no-files",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "0 files inspected, no offenses detected",
          counts: { failed: 0, groups: 0 },
        },
      ],
    ],
    [
      "partly-corrected",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file inspected, 2 offenses detected, 1 offense corrected",
          counts: { failed: 1, groups: 1 },
          failures: ["lib/calc.rb"],
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "1 file inspected, no offenses detected",
          counts: { failed: 0, groups: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(rubocop, capture(`rubocop/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file inspected, 1 offense detected, 1 offense autocorrectable",
          counts: { failed: 1, groups: 1 },
        },
      ],
    ],
    [
      "fail",
      "head -6",
      (lines) => lines.slice(0, 6),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "lib/calc.rb:4:6: C: [Correctable] Style/StringLiterals: Prefer single-quoted strings when you don't need string interpolation or special symbols.",
          failures: ["lib/calc.rb"],
        },
      ],
    ],
    ["corrected", "head -6", (lines) => lines.slice(0, 6), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(rubocop, cut(capture(`rubocop/${name}`).lines))).toEqual(expected);
  });

  test.each(["rspec/fail"])("claims nothing in %s", (id) => {
    expect(rubocop.read(capture(id).lines)).toEqual([]);
  });
});
