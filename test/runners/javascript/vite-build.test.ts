import { describe, expect, test } from "vitest";
import { viteBuild } from "../../../src/evidence/runners/javascript/vite-build.ts";
import { capture, readings } from "../../support/captures.ts";

describe("vite build", () => {
  const lines = (name) => capture(`vite-build/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["vite", undefined],
    ["vite preview", undefined],
    ["vite build --watch", undefined],
    ["vite build --outDir out", { targets: [], filters: [] }],
    ["vite build --mode staging", { targets: [], filters: [], variants: ["--mode staging"] }],
  ])("matches %s", (command, invocation) => {
    expect(viteBuild.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", [{ outcome: "passed", basis: "summary", line: "✓ built in 251ms" }]],
    ["v5-pass", [{ outcome: "passed", basis: "summary", line: "✓ built in 172ms" }]],
    ["fail", [{ outcome: "failed", basis: "summary", line: "✗ Build failed in 88ms" }]],
    ["v5-fail", [{ outcome: "failed", basis: "summary", line: "x Build failed in 78ms" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(viteBuild, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last line of pass",
      lines("pass").slice(-1),
      [{ outcome: "passed", basis: "summary", line: "✓ built in 251ms" }],
    ],
    ["the first 3 lines of fail", lines("fail").slice(0, 3), []],
    [
      "v5-fail through grep error",
      lines("v5-fail").filter((line) => /error/.test(line)),
      [{ outcome: "failed", basis: "summary", line: "error during build:" }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(viteBuild, output)).toEqual(expected);
  });
});
