import { describe, expect, it } from "vitest";
import { nox } from "../../../src/evidence/runners/python/nox.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("nox", () => {
  it.each([
    ["nox -l", undefined],
    ["nox -s lint", undefined],
    ["nox", { targets: [], filters: [] }],
    ["nox -s lint tests -p 3.11 3.12", { targets: [], filters: [] }],
    ["nox -db uv -s unit -- -x tests/unit", { targets: ["tests/unit"], filters: ["-s unit"], stopsEarly: true }],
  ])("matches %s", (command, expected) => {
    expect(nox.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "nox/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "nox > * broken: failed",
          failures: ["broken"],
          passes: ["tests"],
        },
      ],
    ],
    ["nox/pass", [{ outcome: "passed", basis: "summary", line: "nox > * tests: success", passes: ["tests"] }]],
    [
      "nox/single-fail",
      [{ outcome: "failed", basis: "summary", line: "nox > Session broken failed.", failures: ["broken"] }],
    ],
    [
      "nox/single",
      [{ outcome: "passed", basis: "summary", line: "nox > Session tests was successful.", passes: ["tests"] }],
    ],
    ["nox/skipped", [{ outcome: "empty", basis: "summary", line: "nox > Session later skipped: not today." }]],
  ])("reads %s", (id, expected) => {
    expect(readings(nox, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "nox/pass",
      "tail 3",
      [{ outcome: "passed", basis: "summary", line: "nox > * tests: success", passes: ["tests"] }],
    ],
    [
      "nox/fail",
      "tail 2",
      [{ outcome: "passed", basis: "progress", line: "nox > * tests: success", passes: ["tests"] }],
    ],
    [
      "nox/fail",
      "head 4",
      [{ outcome: "failed", basis: "summary", line: "nox > Session broken failed.", failures: ["broken"] }],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(nox, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([["a session of linters only", ["nox > Session lint was successful."], []]])(
    "reads %s",
    (_title, lines, expected) => {
      expect(readings(nox, lines)).toEqual(expected);
    },
  );
});
