import { describe, expect, test } from "vitest";
import { mixCompile } from "../../../src/evidence/runners/elixir/mix-compile.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["mix test", "mix deps.compile", "mix compile --list"])("ignores %s", (command) => {
    expect(mixCompile.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["mix compile --force", { targets: [], filters: [] }],
    ["mix compile --warnings-as-errors", { targets: [], filters: [], variants: ["--warnings-as-errors"] }],
    ["mix do clean, compile", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(mixCompile.match(command.split(" "))).toEqual(invocation);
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
          line: "== Compilation error in file lib/calc.ex ==",
          failures: ["lib/calc.ex"],
        },
      ],
    ],
    ["pass", [{ outcome: "passed", basis: "summary", line: "Generated calc app" }]],
    ["up-to-date", []],
    [
      "warnings-as-errors",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Compilation failed due to warnings while using the --warnings-as-errors option",
        },
      ],
    ],
    ["warnings", [{ outcome: "passed", basis: "summary", line: "Generated calc app", counts: { warnings: 1 } }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(mixCompile, capture(`mix-compile/${name}`).lines)).toEqual(expected);
  });

  test.each([
    ["warnings", "head -3", (lines) => lines.slice(0, 3), []],
    [
      "fail",
      "tail -3",
      (lines) => lines.slice(-4),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "== Compilation error in file lib/calc.ex ==",
          failures: ["lib/calc.ex"],
        },
      ],
    ],
    [
      "warnings",
      "tail -1",
      (lines) => lines.slice(-2),
      [{ outcome: "passed", basis: "summary", line: "Generated calc app" }],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(mixCompile, cut(capture(`mix-compile/${name}`).lines))).toEqual(expected);
  });

  test.each(["mix-test/compile-error"])("claims nothing in %s", (id) => {
    expect(mixCompile.read(capture(id).lines)).toEqual([]);
  });
});
