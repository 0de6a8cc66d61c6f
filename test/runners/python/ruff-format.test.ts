import { describe, expect, it } from "vitest";
import { ruffFormat } from "../../../src/evidence/runners/python/ruff-format.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("ruff format", () => {
  it.each([
    ["ruff check", undefined],
    ["ruff format --check .", { targets: [], filters: [] }],
    ["ruff format --line-length 100 src", { targets: ["src"], filters: [], rewrites: "layout" }],
  ])("matches %s", (command, expected) => {
    expect(ruffFormat.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "ruff-format/diff",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file would be reformatted, 1 file already formatted",
          counts: { failed: 1 },
        },
      ],
    ],
    [
      "ruff-format/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file would be reformatted, 1 file already formatted",
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
    ["ruff-format/pass", [{ outcome: "passed", basis: "summary", line: "1 file already formatted" }]],
    [
      "ruff-format/rewrite",
      [{ outcome: "passed", basis: "summary", line: "1 file reformatted, 1 file left unchanged" }],
    ],
    [
      "ruff-format/syntax-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file left unchanged",
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
    ["ruff-format/unchanged", [{ outcome: "passed", basis: "summary", line: "1 file left unchanged" }]],
  ])("reads %s", (id, expected) => {
    expect(readings(ruffFormat, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "ruff-format/fail",
      "tail 1",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file would be reformatted, 1 file already formatted",
          counts: { failed: 1 },
        },
      ],
    ],
    [
      "ruff-format/fail",
      "head 2",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "unformatted: File would be reformatted",
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(ruffFormat, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    ["black's summary", ["1 file left unchanged."], []],
    [
      "the older layout",
      ["Would reformat: app.py", "1 file would be reformatted"],
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file would be reformatted",
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(ruffFormat, lines)).toEqual(expected);
  });
});
