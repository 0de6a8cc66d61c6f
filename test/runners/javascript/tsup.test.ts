import { describe, expect, test } from "vitest";
import { tsup } from "../../../src/evidence/runners/javascript/tsup.ts";
import { capture, readings } from "../../support/captures.ts";

describe("tsup", () => {
  const lines = (name) => capture(`tsup/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["tsup --watch", undefined],
    ["tsup src/index.ts --format esm --dts", { targets: [], filters: [] }],
  ])("matches %s", (command, invocation) => {
    expect(tsup.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", [{ outcome: "passed", basis: "progress", line: "CJS ⚡️ Build success in 53ms" }]],
    ["types-pass", [{ outcome: "passed", basis: "summary", line: "DTS ⚡️ Build success in 1168ms" }]],
    ["fail", [{ outcome: "failed", basis: "summary", line: "CJS Build failed" }]],
    ["types-fail", [{ outcome: "failed", basis: "summary", line: "Error: error occurred in dts build" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(tsup, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 2 lines of types-pass",
      lines("types-pass").slice(-2),
      [{ outcome: "passed", basis: "summary", line: "DTS ⚡️ Build success in 1168ms" }],
    ],
    [
      "the first 7 lines of types-fail",
      lines("types-fail").slice(0, 7),
      [{ outcome: "passed", basis: "progress", line: "CJS ⚡️ Build success in 87ms" }],
    ],
    [
      "fail through grep failed",
      lines("fail").filter((line) => /failed/.test(line)),
      [{ outcome: "failed", basis: "summary", line: "CJS Build failed" }],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(tsup, output)).toEqual(expected);
  });
});
