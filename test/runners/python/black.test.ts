import { describe, expect, it } from "vitest";
import { black } from "../../../src/evidence/runners/python/black.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("black", () => {
  it.each([
    ["black -c x=1", undefined],
    ["black --check -l 100 .", { targets: [], filters: [] }],
    ["black --diff src", { targets: ["src"], filters: [], statusIsMeaningless: true }],
    ["black app.py", { targets: ["app.py"], filters: [], rewrites: "layout" }],
  ])("matches %s", (command, expected) => {
    expect(black.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "black/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file would be reformatted, 1 file would be left unchanged.",
          counts: { failed: 1 },
          failures: ["/project/app.py"],
        },
      ],
    ],
    [
      "black/no-files",
      [{ outcome: "empty", basis: "summary", line: "No Python files are present to be formatted. Nothing to do 😴" }],
    ],
    ["black/pass", [{ outcome: "passed", basis: "summary", line: "1 file would be left unchanged." }]],
    ["black/rewrite", [{ outcome: "passed", basis: "summary", line: "1 file reformatted, 1 file left unchanged." }]],
    [
      "black/syntax-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file left unchanged, 1 file failed to reformat.",
          counts: { failed: 1 },
          failures: ["/project/app.py"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(black, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "black/fail",
      "tail 1",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 file would be reformatted, 1 file would be left unchanged.",
          counts: { failed: 1 },
        },
      ],
    ],
    [
      "black/fail",
      "head 1",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "would reformat /project/app.py",
          counts: { failed: 1 },
          failures: ["/project/app.py"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(black, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([["ruff's summary", ["1 file reformatted, 1 file left unchanged"], []]])(
    "reads %s",
    (_title, lines, expected) => {
      expect(readings(black, lines)).toEqual(expected);
    },
  );
});
