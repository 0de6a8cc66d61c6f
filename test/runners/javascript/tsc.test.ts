import { describe, expect, test } from "vitest";
import { tsc } from "../../../src/evidence/runners/javascript/tsc.ts";
import { capture, readings } from "../../support/captures.ts";

describe("tsc", () => {
  const lines = (name) => capture(`tsc/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["tsc --init", undefined],
    ["tsc -w", undefined],
    ["tsc -v", undefined],
    ["tsc -b --clean", undefined],
    ["tsc --noEmit --pretty false --moduleDetection force", { targets: [], filters: [] }],
    ["tsc -p tsconfig.json", { targets: [], filters: [] }],
    ["tsgo -p .", { targets: [], filters: [] }],
    ["tsc -b -v", { targets: [], filters: [] }],
    ["vue-tsc --noEmit -p tsconfig.app.json", { targets: ["tsconfig.app.json"], filters: [] }],
    ["tsc -b packages/api", { targets: ["packages/api"], filters: [] }],
    ["tsc --outFile out.js a.ts", { targets: ["a.ts"], filters: [] }],
  ])("matches %s", (command, invocation) => {
    expect(tsc.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", []],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "b.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.",
          failures: ["b.ts"],
        },
      ],
    ],
    [
      "german",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: 'b.ts(1,14): error TS2322: Der Typ "string" kann dem Typ "number" nicht zugewiesen werden.',
          failures: ["b.ts"],
        },
      ],
    ],
    [
      "native-fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "b.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.",
          failures: ["b.ts"],
        },
      ],
    ],
    [
      "no-inputs",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "error TS18003: No inputs were found in config file '/project/tsconfig.json'. Specified 'include' paths were '[\"**/*\"]' and 'exclude' paths were '[]'.",
        },
      ],
    ],
    [
      "pretty",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 2 errors in the same file, starting at: b.ts:1",
          counts: { failed: 2 },
          failures: ["b.ts"],
        },
      ],
    ],
    [
      "vue-fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "error TS2468: Cannot find global value 'Promise'.",
          failures: ["App.vue"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(tsc, lines(name))).toEqual(expected);
  });

  test.each([
    ["mypy's and Biome's totals", ["Found 2 errors in 1 file (checked 3 source files)", "Found 1 error."], []],
    [
      "the last line of pretty",
      lines("pretty").slice(-1),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Found 2 errors in the same file, starting at: b.ts:1",
          counts: { failed: 2 },
        },
      ],
    ],
    [
      "the first line of fail",
      lines("fail").slice(0, 1),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "b.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.",
          failures: ["b.ts"],
        },
      ],
    ],
    [
      "a path with brackets",
      ["app/(shop)/page.tsx(1,7): error TS2322: Type 'string' is wrong."],
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "app/(shop)/page.tsx(1,7): error TS2322: Type 'string' is wrong.",
          failures: ["app/(shop)/page.tsx"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(tsc, output)).toEqual(expected);
  });
});
