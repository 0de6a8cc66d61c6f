import { describe, expect, test } from "vitest";
import { denoCheck, denoLint, denoTest } from "../../../src/evidence/runners/javascript/deno.ts";
import { capture, readings } from "../../support/captures.ts";

describe("deno test", () => {
  const lines = (name) => capture(`deno-test/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["deno run test", undefined],
    ["deno test --no-run", undefined],
    ["deno test -A -c deno.json -- data", { targets: [], filters: [] }],
    ["deno test --filter adds src/", { targets: ["src/"], filters: ["--filter adds"] }],
  ])("matches %s", (command, invocation) => {
    expect(denoTest.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "no-match",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "ok | 0 passed | 0 failed | 3 filtered out (10ms)",
          counts: { passed: 0, failed: 0, deselected: 3 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "ok | 2 passed | 0 failed | 1 ignored (45ms)",
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["adds", "removes"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAILED | 3 passed | 1 failed | 1 ignored (166ms)",
          counts: { passed: 3, failed: 1, skipped: 1 },
          failures: ["rounds"],
          passes: ["adds", "removes", "rates"],
        },
      ],
    ],
    ["no-files", [{ outcome: "empty", basis: "summary", line: "error: No test modules found" }]],
    ["type-error", [{ outcome: "failed", basis: "summary", line: "error: Type checking failed." }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(denoTest, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last line of pass",
      lines("pass").slice(-1),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "ok | 2 passed | 0 failed | 1 ignored (45ms)",
          counts: { passed: 2, failed: 0, skipped: 1 },
        },
      ],
    ],
    [
      "the last line of fail",
      lines("fail").slice(-1),
      [{ outcome: "failed", basis: "summary", line: "error: Test failed" }],
    ],
    [
      "fail through grep rounds",
      lines("fail").filter((line) => /rounds/.test(line)),
      [{ outcome: "failed", basis: "progress", line: "rounds ... FAILED (0ms)", failures: ["rounds"] }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(denoTest, output)).toEqual(expected);
  });
});

describe("deno check", () => {
  const lines = (name) => capture(`deno-check/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["deno test", undefined],
    ["deno check main.ts", { targets: ["main.ts"], filters: [] }],
  ])("matches %s", (command, invocation) => {
    expect(denoCheck.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", []],
    ["fail", [{ outcome: "failed", basis: "summary", line: "error: Type checking failed." }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(denoCheck, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the first 2 lines of fail",
      lines("fail").slice(0, 2),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "TS2322 [ERROR]: Type 'string' is not assignable to type 'number'.",
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(denoCheck, output)).toEqual(expected);
  });
});

describe("deno lint", () => {
  const lines = (name) => capture(`deno-lint/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["deno lint --rules", undefined],
    ["deno lint --fix", { targets: [], filters: [], rewrites: "fixes" }],
  ])("matches %s", (command, invocation) => {
    expect(denoLint.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", []],
    ["fail", [{ outcome: "failed", basis: "summary", line: "Found 1 problem", counts: { failed: 1, groups: 2 } }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(denoLint, lines(name))).toEqual(expected);
  });

  test.each([["the last line of fail", lines("fail").slice(-1), []]])("reads %s", (_, output, expected) => {
    expect(readings(denoLint, output)).toEqual(expected);
  });
});
