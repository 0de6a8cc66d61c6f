import { describe, expect, test } from "vitest";
import { credo } from "../../../src/evidence/runners/elixir/credo.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["mix credo explain lib/a.ex:3", "mix credo lib/a.ex:3:1", "mix credo gen.config"])(
    "ignores %s",
    (command) => {
      expect(credo.match(command.split(" "))).toBeUndefined();
    },
  );

  test.each([
    ["mix credo --strict", { targets: [], filters: [], variants: ["--strict"] }],
    ["mix credo suggest --format oneline lib/a.ex", { targets: ["lib/a.ex"], filters: [] }],
    ["mix credo --only warning", { targets: [], filters: ["--only warning"] }],
    ["mix credo diff main", { targets: [], filters: ["diff"] }],
    ["mix credo --mute-exit-status", { targets: [], filters: [], statusIsMeaningless: true }],
  ])("understands %s", (command, invocation) => {
    expect(credo.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "2 mods/funs, found 1 warning, 1 software design suggestion.",
          counts: { failed: 2 },
          failures: ["lib/calc.ex"],
        },
      ],
    ],
    [
      "no-files",
      [{ outcome: "empty", basis: "summary", line: "0 mods/funs, found no issues.", counts: { failed: 0 } }],
    ],
    [
      "oneline",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "[D] → lib/calc.ex:3:3 Found a TODO tag in a comment: # TODO: subtract",
          failures: ["lib/calc.ex"],
        },
      ],
    ],
    ["pass", [{ outcome: "passed", basis: "summary", line: "2 mods/funs, found no issues.", counts: { failed: 0 } }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(credo, capture(`credo/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -3",
      (lines) => lines.slice(-4),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "2 mods/funs, found 1 warning, 1 software design suggestion.",
          counts: { failed: 2 },
        },
      ],
    ],
    [
      "fail",
      "grep '┃'",
      (lines) => lines.filter((line) => line.includes("┃")),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "┃ [D] → Found a TODO tag in a comment: # TODO: subtract",
          failures: ["lib/calc.ex"],
        },
      ],
    ],
    [
      "no-files",
      "tail -5",
      (lines) => lines.slice(-6),
      [{ outcome: "empty", basis: "summary", line: "0 mods/funs, found no issues.", counts: { failed: 0 } }],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(credo, cut(capture(`credo/${name}`).lines))).toEqual(expected);
  });

  test.each(["dialyzer/fail"])("claims nothing in %s", (id) => {
    expect(credo.read(capture(id).lines)).toEqual([]);
  });
});
