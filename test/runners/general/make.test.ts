import { describe, expect, it } from "vitest";
import { make } from "../../../src/evidence/runners/general/make.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "./shell.ts";

describe("make", () => {
  it.each([
    ["make test", undefined],
    ["make clean", undefined],
    ["make build test", undefined],
    ["make -n", undefined],
    ["make $GOAL", undefined],
    ["make", { targets: [], filters: [] }],
    ["make -j 4 CC=clang", { targets: [], filters: [] }],
    ["make -j '$(nproc)' clean all", { targets: [], filters: [] }],
    ["make -C lib build", { targets: [], filters: [], directory: "lib" }],
    ["make -Clib build-web", { targets: ["build-web"], filters: [], directory: "lib" }],
  ])("matches %s", (command, expected) => {
    expect(make.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "make/fail",
      [{ outcome: "failed", basis: "summary", line: "make: *** [Makefile:3: app] Error 1", failures: ["app"] }],
    ],
    ["make/ignored-error", []],
    [
      "make/no-makefile",
      [{ outcome: "empty", basis: "summary", line: "make: *** No targets specified and no makefile found.  Stop." }],
    ],
    [
      "make/no-rule",
      [{ outcome: "empty", basis: "summary", line: "make: *** No rule to make target 'build'.  Stop." }],
    ],
    ["make/nothing-to-do", [{ outcome: "passed", basis: "summary", line: "make: Nothing to be done for 'all'." }]],
    ["make/pass", []],
    [
      "make/recursive-fail",
      [{ outcome: "failed", basis: "summary", line: "make: *** [Makefile:2: all] Error 2", failures: ["lib.a"] }],
    ],
    ["make/recursive-idle", []],
    ["make/recursive-ignored", []],
    ["make/terminated", [{ outcome: "unfinished", basis: "summary", line: "make: *** [Makefile:2: all] Terminated" }]],
    ["make/up-to-date", [{ outcome: "passed", basis: "summary", line: "make: 'app' is up to date." }]],
  ])("reads %s", (id, expected) => {
    expect(readings(make, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "make/recursive-fail",
      "tail 1",
      [{ outcome: "failed", basis: "summary", line: "make: *** [Makefile:2: all] Error 2", failures: ["all"] }],
    ],
    [
      "make/recursive-fail",
      "head 4",
      [{ outcome: "failed", basis: "progress", line: "make[1]: *** [Makefile:2: lib.a] Error 1", failures: ["lib.a"] }],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(make, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    [
      "a translated error",
      ["make: *** [Makefile:3: app] Fehler 1"],
      [{ outcome: "failed", basis: "summary", line: "make: *** [Makefile:3: app] Fehler 1", failures: ["app"] }],
    ],
    [
      "make 3.81",
      ["make: *** [app] Error 1"],
      [{ outcome: "failed", basis: "summary", line: "make: *** [app] Error 1", failures: ["app"] }],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(make, lines)).toEqual(expected);
  });
});
