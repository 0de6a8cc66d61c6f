import { describe, expect, test } from "vitest";
import { dotnetBuild } from "../../../src/evidence/runners/dotnet/dotnet-build.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["dotnet test", "dotnet restore", "dotnet build --help"])("ignores %s", (command) => {
    expect(dotnetBuild.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["dotnet build Calc.slnx -v q /warnaserror", { targets: [], filters: [] }],
    [
      "dotnet build src/Calc.csproj -c Release -o out",
      { targets: ["src/Calc.csproj"], filters: [], variants: ["-c Release"] },
    ],
    ["dotnet publish -r linux-x64", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(dotnetBuild.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "fail-fr",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "    1 Erreur(s)",
          counts: { failed: 1, warnings: 0 },
          failures: ["/project/Calc.cs"],
        },
      ],
    ],
    [
      "fail-ja",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "    1 エラー",
          counts: { failed: 1, warnings: 0 },
          failures: ["/project/Calc.cs"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Build FAILED.",
          failures: ["/project/Calc.cs"],
          counts: { failed: 1, warnings: 0 },
        },
      ],
    ],
    ["pass-ru", [{ outcome: "passed", basis: "summary", line: "    Ошибок: 0", counts: { failed: 0, warnings: 0 } }]],
    ["pass-zh", [{ outcome: "passed", basis: "summary", line: "    0 个错误", counts: { failed: 0, warnings: 0 } }]],
    ["pass", [{ outcome: "passed", basis: "summary", line: "Build succeeded.", counts: { failed: 0, warnings: 0 } }]],
    ["terminal-logger", [{ outcome: "passed", basis: "summary", line: "Build succeeded in 1.6s" }]],
    [
      "warnings-de",
      [{ outcome: "passed", basis: "summary", line: "    0 Fehler", counts: { failed: 0, warnings: 1 } }],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(dotnetBuild, capture(`dotnet-build/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "pass",
      "tail -3",
      (lines) => lines.slice(-4),
      [{ outcome: "passed", basis: "summary", line: "    0 Error(s)", counts: { failed: 0 } }],
    ],
    [
      "fail-ja",
      "tail -3",
      (lines) => lines.slice(-4),
      [{ outcome: "failed", basis: "summary", line: "    1 エラー", counts: { failed: 1 } }],
    ],
    [
      "pass-ru",
      "tail -4",
      (lines) => lines.slice(-5),
      [{ outcome: "passed", basis: "summary", line: "    Ошибок: 0", counts: { failed: 0, warnings: 0 } }],
    ],
    [
      "fail",
      "grep 'error'",
      (lines) => lines.filter((line) => line.includes("error")),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "/project/Calc.cs(3,25): error CS0029: Cannot implicitly convert type 'string' to 'int' [/project/Calc.csproj]",
          failures: ["/project/Calc.cs"],
        },
      ],
    ],
    [
      "pass",
      "grep 'Build'",
      (lines) => lines.filter((line) => line.includes("Build")),
      [{ outcome: "passed", basis: "summary", line: "Build succeeded." }],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(dotnetBuild, cut(capture(`dotnet-build/${name}`).lines))).toEqual(expected);
  });

  test.each(["dotnet-test/terminal-logger"])("claims nothing in %s", (id) => {
    expect(dotnetBuild.read(capture(id).lines)).toEqual([]);
  });
});
