import { describe, expect, test } from "vitest";
import { dotnetFormat } from "../../../src/evidence/runners/dotnet/dotnet-format.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["dotnet build", "dotnet format --version"])("ignores %s", (command) => {
    expect(dotnetFormat.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["dotnet format", { targets: [], filters: [], rewrites: "layout" }],
    ["dotnet format whitespace --verify-no-changes --include A.cs", { targets: ["A.cs"], filters: [] }],
    ["dotnet format style --severity info", { targets: [], filters: [], rewrites: "fixes" }],
  ])("understands %s", (command, invocation) => {
    expect(dotnetFormat.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "/project/Calc.cs(3,22): error WHITESPACE: Fix whitespace formatting. Delete 1 characters. [/project/Calc.csproj]",
          failures: ["/project/Calc.cs"],
        },
      ],
    ],
    ["pass", []],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(dotnetFormat, capture(`dotnet-format/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "/project/Calc.cs(3,22): error WHITESPACE: Fix whitespace formatting. Delete 1 characters. [/project/Calc.csproj]",
          failures: ["/project/Calc.cs"],
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(dotnetFormat, cut(capture(`dotnet-format/${name}`).lines))).toEqual(expected);
  });

  test.each(["dotnet-build/fail"])("claims nothing in %s", (id) => {
    expect(dotnetFormat.read(capture(id).lines)).toEqual([]);
  });
});
