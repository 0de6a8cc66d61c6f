import { describe, expect, test } from "vitest";
import { ninja } from "../../../src/evidence/runners/c/ninja.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["ninja -t targets", "ninja -n", "ninja -C build test"])("ignores %s", (command) => {
    expect(ninja.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["ninja -C build -j 4", { targets: [], filters: [] }],
    ["ninja calc", { targets: ["calc"], filters: [] }],
    ["ninja install", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(ninja.match(command.split(" "))).toEqual(invocation);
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
          line: "ninja: build stopped: subcommand failed.",
          failures: ["/project/calc_test.cc"],
        },
      ],
    ],
    ["pass", [{ outcome: "passed", basis: "progress", line: "[2/2] Linking CXX executable calc_test" }]],
    ["up-to-date", [{ outcome: "passed", basis: "summary", line: "ninja: no work to do." }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(ninja, capture(`ninja/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [{ outcome: "failed", basis: "summary", line: "ninja: build stopped: subcommand failed." }],
    ],
    ["pass", "head -2", (lines) => lines.slice(0, 2), []],
    [
      "pass",
      "tail -1",
      (lines) => lines.slice(-2),
      [{ outcome: "passed", basis: "progress", line: "[2/2] Linking CXX executable calc_test" }],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(ninja, cut(capture(`ninja/${name}`).lines))).toEqual(expected);
  });

  test.each(["ctest/fail"])("claims nothing in %s", (id) => {
    expect(ninja.read(capture(id).lines)).toEqual([]);
  });
});
