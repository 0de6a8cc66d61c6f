import { describe, expect, it } from "vitest";
import { ruffCheck } from "../../../src/evidence/runners/python/ruff-check.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("ruff check", () => {
  it.each([
    ["ruff format .", undefined],
    ["ruff rule F401", undefined],
    ["ruff check --watch", undefined],
    ["ruff check .", { targets: [], filters: [] }],
    ["ruff --config ruff.toml check --fix src", { targets: ["src"], filters: [], rewrites: "fixes" }],
    [
      "ruff check --select I --output-format concise --exit-zero",
      { targets: [], filters: ["--select I"], statusIsMeaningless: true },
    ],
  ])("matches %s", (command, expected) => {
    expect(ruffCheck.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "ruff-check/all-fixed",
      [{ outcome: "passed", basis: "summary", line: "Found 1 error (1 fixed, 0 remaining).", counts: { failed: 0 } }],
    ],
    ["ruff-check/bad-config", [{ outcome: "failed", basis: "summary", line: "ruff failed" }]],
    [
      "ruff-check/concise",
      [{ outcome: "failed", basis: "summary", line: "Found 2 errors.", counts: { failed: 2 }, failures: ["app.py"] }],
    ],
    [
      "ruff-check/fail",
      [{ outcome: "failed", basis: "summary", line: "Found 2 errors.", counts: { failed: 2 }, failures: ["app.py"] }],
    ],
    ["ruff-check/no-files", [{ outcome: "empty", basis: "summary", line: "All checks passed!" }]],
    ["ruff-check/pass", [{ outcome: "passed", basis: "summary", line: "All checks passed!" }]],
    [
      "ruff-check/some-fixed",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 2 errors (1 fixed, 1 remaining).",
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
    [
      "ruff-check/statistics",
      [{ outcome: "failed", basis: "summary", line: "Found 2 errors.", counts: { failed: 2 } }],
    ],
    [
      "ruff-check/syntax-error",
      [{ outcome: "failed", basis: "summary", line: "Found 2 errors.", counts: { failed: 2 }, failures: ["app.py"] }],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(ruffCheck, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "ruff-check/fail",
      "tail 3",
      [{ outcome: "failed", basis: "summary", line: "Found 2 errors.", counts: { failed: 2 } }],
    ],
    ["ruff-check/fail", "tail 1", [{ outcome: "failed", basis: "summary", line: "[*] 1 fixable with `--fix`." }]],
    [
      "ruff-check/fail",
      "head 3",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "F401 [*] `os` imported but unused",
          counts: { failed: 1 },
          failures: ["app.py"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(ruffCheck, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    [
      "Biome's count",
      ["All checks passed!", "Checked 3 files in 2ms. No fixes applied.", "Found 2 errors."],
      [{ outcome: "passed", basis: "summary", line: "All checks passed!" }],
    ],
    ["mypy's count", ["Found 1 error in 1 file (checked 1 source file)"], []],
    ["flake8's problems", ["./app.py:1:1: F401 'os' imported but unused"], []],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(ruffCheck, lines)).toEqual(expected);
  });
});
