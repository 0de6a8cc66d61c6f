import { describe, expect, test } from "vitest";
import { biome, biomeFormat } from "../../../src/evidence/runners/javascript/biome.ts";
import { capture, readings } from "../../support/captures.ts";

describe("biome", () => {
  const lines = (name) => capture(`biome/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["biome init", undefined],
    ["biome format .", undefined],
    ["biome check --max-diagnostics 50 --reporter summary .", { targets: [], filters: [] }],
    ["biome ci", { targets: [], filters: [] }],
    ["biome lint --write src", { targets: ["src"], filters: [], rewrites: "fixes" }],
    ["biome check --staged", { targets: [], filters: ["--staged"] }],
  ])("matches %s", (command, invocation) => {
    expect(biome.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "fixed",
      [{ outcome: "passed", basis: "summary", line: "Checked 2 files in 6ms. Fixed 1 file.", counts: { groups: 2 } }],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Checked 1 file in 37ms. No fixes applied.",
          counts: { groups: 1 },
        },
      ],
    ],
    [
      "warnings",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Checked 2 files in 7ms. No fixes applied.",
          counts: { groups: 2, warnings: 1 },
        },
      ],
    ],
    [
      "concise",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 error.",
          counts: { groups: 1, failed: 1 },
          failures: ["src/b.js"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 error.",
          counts: { groups: 2, failed: 1 },
          failures: ["src/b.js"],
        },
      ],
    ],
    [
      "no-files",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "Checked 0 files in 1202µs. No fixes applied.",
          counts: { groups: 0 },
        },
      ],
    ],
    [
      "v1-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 error.",
          counts: { groups: 1, failed: 1 },
          failures: ["src/b.js"],
        },
      ],
    ],
    [
      "warnings-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "  × Some warnings were emitted while running checks.",
          counts: { groups: 2, warnings: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(biome, lines(name))).toEqual(expected);
  });

  test.each([
    ["Ruff's total", ["Found 1 error."], []],
    [
      "the last 2 lines of warnings",
      lines("warnings").slice(-2),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Checked 2 files in 7ms. No fixes applied.",
          counts: { groups: 2, warnings: 1 },
        },
      ],
    ],
    [
      "the last 3 lines of fail",
      lines("fail").slice(-3),
      [{ outcome: "failed", basis: "summary", line: "  × Some errors were emitted while running checks." }],
    ],
    [
      "the first 5 lines of fail",
      lines("fail").slice(0, 5),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "src/b.js:1:1 lint/suspicious/noDebugger  FIXABLE  ━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━",
          failures: ["src/b.js"],
        },
      ],
    ],
    ["the first 5 lines of warnings", lines("warnings").slice(0, 5), []],
  ])("reads %s", (_, output, expected) => {
    expect(readings(biome, output)).toEqual(expected);
  });
});

describe("biome format", () => {
  const lines = (name) => capture(`biome/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["biome check .", undefined],
    ["biome format .", { targets: [], filters: [] }],
    ["biome format --write src", { targets: ["src"], filters: [], rewrites: "layout" }],
  ])("matches %s", (command, invocation) => {
    expect(biomeFormat.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "format-write",
      [{ outcome: "passed", basis: "summary", line: "Formatted 2 files in 3ms. Fixed 1 file.", counts: { groups: 2 } }],
    ],
    [
      "format-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 1 error.",
          counts: { groups: 2, failed: 1 },
          failures: ["src/b.js"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(biomeFormat, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 3 lines of format-fail",
      lines("format-fail").slice(-3),
      [{ outcome: "failed", basis: "summary", line: "  × Some errors were emitted while running checks." }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(biomeFormat, output)).toEqual(expected);
  });
});
