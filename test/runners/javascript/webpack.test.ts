import { describe, expect, test } from "vitest";
import { webpack } from "../../../src/evidence/runners/javascript/webpack.ts";
import { capture, readings } from "../../support/captures.ts";

describe("webpack", () => {
  const lines = (name) => capture(`webpack/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["webpack serve", undefined],
    ["webpack -w", undefined],
    ["webpack build", { targets: [], filters: [] }],
    ["webpack --mode production", { targets: [], filters: [], variants: ["--mode production"] }],
  ])("matches %s", (command, invocation) => {
    expect(webpack.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", [{ outcome: "passed", basis: "summary", line: "webpack 5.114.2 compiled successfully in 828 ms" }]],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "webpack 5.114.2 compiled with 1 error in 511 ms",
          counts: { failed: 1 },
          failures: ["./src/index.js"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(webpack, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last line of pass",
      lines("pass").slice(-1),
      [{ outcome: "passed", basis: "summary", line: "webpack 5.114.2 compiled successfully in 828 ms" }],
    ],
    [
      "the last line of fail",
      lines("fail").slice(-1),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "webpack 5.114.2 compiled with 1 error in 511 ms",
          counts: { failed: 1 },
        },
      ],
    ],
    [
      "fail through grep ERROR",
      lines("fail").filter((line) => /ERROR/.test(line)),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "ERROR[ERR_WEBPACK_MODULE_NOT_FOUND] in ./src/index.js 1:0-19",
          failures: ["./src/index.js"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(webpack, output)).toEqual(expected);
  });
});
