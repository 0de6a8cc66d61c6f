import { describe, expect, it } from "vitest";
import { tox } from "../../../src/evidence/runners/python/tox.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("tox", () => {
  it.each([
    ["tox list", undefined],
    ["tox -e lint,docs", undefined],
    ["tox --notest", undefined],
    ["tox", { targets: [], filters: [] }],
    ["tox run -e py312,lint", { targets: [], filters: [] }],
    ["tox -p auto", { targets: [], filters: [] }],
    ["tox -e unit -- tests/test_a.py -k add", { targets: ["tests/test_a.py"], filters: ["-e unit", "-k add"] }],
  ])("matches %s", (command, expected) => {
    expect(tox.match(words(command))).toEqual(expected);
  });

  it.each([
    ["tox/all-skipped", [{ outcome: "empty", basis: "summary", line: "  py37: SKIP (0.02 seconds)" }]],
    [
      "tox/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  broken: FAIL code 1 (0.28=setup[0.23]+cmd[0.04] seconds)",
          failures: ["broken"],
          passes: ["unit"],
        },
      ],
    ],
    [
      "tox/ignored",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "  unit: OK (0.42=setup[0.38]+cmd[0.05] seconds)",
          passes: ["unit"],
        },
      ],
    ],
    [
      "tox/pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "  unit: OK (0.76=setup[0.72]+cmd[0.04] seconds)",
          passes: ["unit"],
        },
      ],
    ],
    [
      "tox/skipped",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "  unit: OK (0.31=setup[0.29]+cmd[0.03] seconds)",
          passes: ["unit"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(tox, capture(id).lines)).toEqual(expected);
  });

  it.each([
    ["tox/pass", "tail 1", [{ outcome: "passed", basis: "summary", line: "  congratulations :) (1.09 seconds)" }]],
    [
      "tox/fail",
      "tail 2",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  broken: FAIL code 1 (0.28=setup[0.23]+cmd[0.04] seconds)",
          failures: ["broken"],
        },
      ],
    ],
    [
      "tox/fail",
      "head 3",
      [{ outcome: "passed", basis: "progress", line: "unit: OK ✔ in 0.34 seconds", passes: ["unit"] }],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(tox, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    ["a run of linters only", ["  lint: OK (0.27 seconds)", "  congratulations :) (0.30 seconds)"], []],
    [
      "a linter's failure beside passing tests",
      ["  py312: OK (0.27 seconds)", "  lint: FAIL code 1 (0.20 seconds)", "  evaluation failed :( (0.50 seconds)"],
      [{ outcome: "passed", basis: "progress", line: "  py312: OK (0.27 seconds)", passes: ["py312"] }],
    ],
    [
      "tox 3",
      ["ERROR:   py38: commands failed", "  py39: commands succeeded"],
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "ERROR:   py38: commands failed",
          failures: ["py38"],
          passes: ["py39"],
        },
      ],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(tox, lines)).toEqual(expected);
  });
});
