import { describe, expect, test } from "vitest";
import { esbuild } from "../../../src/evidence/runners/javascript/esbuild.ts";
import { capture, readings } from "../../support/captures.ts";

describe("esbuild", () => {
  const lines = (name) => capture(`esbuild/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["esbuild a.js --serve", undefined],
    ["esbuild src/index.js --bundle --outdir=dist", { targets: [], filters: [] }],
    ["esbuild a.ts", { targets: ["a.ts"], filters: [] }],
  ])("matches %s", (command, invocation) => {
    expect(esbuild.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", [{ outcome: "passed", basis: "summary", line: "⚡ Done in 6ms" }]],
    ["fail", [{ outcome: "failed", basis: "progress", line: '✘ [ERROR] Could not resolve "./gone.js"' }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(esbuild, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last line of pass",
      lines("pass").slice(-1),
      [{ outcome: "passed", basis: "summary", line: "⚡ Done in 6ms" }],
    ],
    [
      "the first line of fail",
      lines("fail").slice(0, 1),
      [{ outcome: "failed", basis: "progress", line: '✘ [ERROR] Could not resolve "./gone.js"' }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(esbuild, output)).toEqual(expected);
  });
});
