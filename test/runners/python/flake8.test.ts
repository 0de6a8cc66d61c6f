import { describe, expect, it } from "vitest";
import { flake8 } from "../../../src/evidence/runners/python/flake8.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("flake8", () => {
  it.each([
    ["flake8 --version", undefined],
    ["flake8 .", { targets: [], filters: [] }],
    ["flake8 --max-line-length 100 --count app", { targets: ["app"], filters: [] }],
    ["flake8 --select E9 --exit-zero", { targets: [], filters: ["--select E9"], statusIsMeaningless: true }],
  ])("matches %s", (command, expected) => {
    expect(flake8.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "flake8/count",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "./app.py:1:1: F401 'os' imported but unused",
          counts: { failed: 2 },
          failures: ["./app.py"],
        },
      ],
    ],
    [
      "flake8/exit-zero",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "./app.py:1:1: F401 'os' imported but unused",
          counts: { failed: 2 },
          failures: ["./app.py"],
        },
      ],
    ],
    [
      "flake8/fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "./app.py:1:1: F401 'os' imported but unused",
          counts: { failed: 2 },
          failures: ["./app.py"],
        },
      ],
    ],
    ["flake8/pass", []],
  ])("reads %s", (id, expected) => {
    expect(readings(flake8, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "flake8/fail",
      "tail 1",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "./app.py:3:7: F821 undefined name 'missing'",
          counts: { failed: 1 },
          failures: ["./app.py"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(flake8, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([["ruff's problems", ["app.py:3:7: F821 Undefined name `missing`", "Found 1 error."], []]])(
    "reads %s",
    (_title, lines, expected) => {
      expect(readings(flake8, lines)).toEqual(expected);
    },
  );
});
