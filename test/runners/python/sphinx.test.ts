import { describe, expect, it } from "vitest";
import { sphinx } from "../../../src/evidence/runners/python/sphinx.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("sphinx", () => {
  it.each([
    ["sphinx-build -M clean docs out", undefined],
    ["sphinx-build -W -b html docs out", { targets: [], filters: [], variants: ["-W"] }],
    ["sphinx-build -M html docs out", { targets: [], filters: [] }],
    ["sphinx-build docs out docs/api.rst", { targets: ["docs/api.rst"], filters: [] }],
  ])("matches %s", (command, expected) => {
    expect(sphinx.match(words(command))).toEqual(expected);
  });

  it.each([
    ["sphinx/bad-config", [{ outcome: "failed", basis: "summary", line: "Extension error!" }]],
    ["sphinx/pass", [{ outcome: "passed", basis: "summary", line: "build succeeded." }]],
    [
      "sphinx/strict",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "build finished with problems, 2 warnings (with warnings treated as errors).",
          counts: { warnings: 2 },
        },
      ],
    ],
    [
      "sphinx/warnings",
      [{ outcome: "passed", basis: "summary", line: "build succeeded, 2 warnings.", counts: { warnings: 2 } }],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(sphinx, capture(id).lines)).toEqual(expected);
  });

  it.each([
    ["sphinx/pass", "tail 3", [{ outcome: "passed", basis: "summary", line: "build succeeded." }]],
    ["sphinx/warnings", "grep ERROR", []],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(sphinx, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([["MSBuild's verdict", ["Build succeeded."], []]])("reads %s", (_title, lines, expected) => {
    expect(readings(sphinx, lines)).toEqual(expected);
  });
});
