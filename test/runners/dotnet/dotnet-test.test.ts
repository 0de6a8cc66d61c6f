import { describe, expect, test } from "vitest";
import { dotnetTest } from "../../../src/evidence/runners/dotnet/dotnet-test.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["dotnet build", "dotnet test --list-tests", "dotnet test -h"])("ignores %s", (command) => {
    expect(dotnetTest.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["dotnet test Calc.sln --no-build -v q /p:CollectCoverage=true", { targets: [], filters: [] }],
    [
      "dotnet test tests/Calc --filter Name~Adds -c Release",
      { targets: ["tests/Calc"], filters: ["--filter Name~Adds"], variants: ["-c Release"] },
    ],
    ["dotnet test --logger trx -- RunConfiguration.MaxCpuCount=1", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(dotnetTest.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "compile-error",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "/project/B.cs(1,19): error CS0029: Cannot implicitly convert type 'string' to 'int' [/project/Calc.csproj]",
          failures: ["/project/B.cs"],
        },
      ],
    ],
    [
      "crash",
      [
        {
          outcome: "unfinished",
          basis: "summary",
          line: "Test Run Aborted.",
          counts: { passed: 2, failed: 0, skipped: 1 },
        },
      ],
    ],
    [
      "fail-de",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Fehler!      : Fehler:     1, erfolgreich:     2, übersprungen:     0, gesamt:     3, Dauer: 5 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 1, skipped: 0 },
        },
      ],
    ],
    [
      "fail-fr",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Échoué!  - échec :     1, réussite :     2, ignorée(s) :     0, total :     3, durée : 5 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 1, skipped: 0 },
        },
      ],
    ],
    [
      "fail-ja",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "失敗!   -失敗:     1、合格:     2、スキップ:     0、合計:     3、期間: 5 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 1, skipped: 0 },
        },
      ],
    ],
    [
      "fail-ru",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Не пройден!: не пройдено     1, пройдено     2, пропущено     0, всего     3, длительность 7 ms. - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 1, skipped: 0 },
        },
      ],
    ],
    [
      "fail-zh",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "失败!  - 失败:     1，通过:     2，已跳过:     0，总计:     3，持续时间: 5 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 1, skipped: 0 },
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3, Duration: 5 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 1, skipped: 0 },
          failures: ["CalcTests.Subtracts"],
        },
      ],
    ],
    [
      "no-match",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "No test matches the given testcase filter `Nothing` in /project/bin/Debug/net10.0/Calc.TestAdapter.dll",
        },
      ],
    ],
    [
      "none",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "No test is available in /project/bin/Debug/net10.0/Calc.TestAdapter.dll. Make sure that test discoverer & executors are registered and platform & framework version settings are appropriate and try again.",
        },
      ],
    ],
    [
      "pass-de",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Bestanden!   : Fehler:     0, erfolgreich:     2, übersprungen:     1, gesamt:     3, Dauer: 7 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 0, skipped: 1 },
        },
      ],
    ],
    [
      "pass-es",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Correctas! - Con error:     0, Superado:     2, Omitido:     1, Total:     3, Duración: 5 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 0, skipped: 1 },
        },
      ],
    ],
    [
      "pass-ko",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "통과!  - 실패:     0, 통과:     2, 건너뜀:     1, 전체:     3, 기간: 5 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 0, skipped: 1 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Passed!  - Failed:     0, Passed:     2, Skipped:     1, Total:     3, Duration: 4 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 0, skipped: 1 },
        },
      ],
    ],
    [
      "platform-pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Test run summary: Passed!",
          counts: { failed: 0, passed: 2, skipped: 1 },
        },
      ],
    ],
    [
      "terminal-logger",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Test summary: total: 3, failed: 1, succeeded: 2, skipped: 0, duration: 1.1s",
          counts: { passed: 2, failed: 1, skipped: 0 },
        },
      ],
    ],
    [
      "verbose-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Test Run Failed.",
          counts: { passed: 2, failed: 1 },
          failures: ["CalcTests.Subtracts"],
          passes: ["CalcTests.Adds", "CalcTests.Doubles"],
        },
      ],
    ],
    [
      "verbose",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Test Run Successful.",
          counts: { passed: 2, skipped: 1 },
          passes: ["CalcTests.Adds", "CalcTests.Doubles"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(dotnetTest, capture(`dotnet-test/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3, Duration: 5 ms - Calc.TestAdapter.dll (net10.0)",
          counts: { passed: 2, failed: 1, skipped: 0 },
        },
      ],
    ],
    [
      "fail",
      "head -3",
      (lines) => lines.slice(0, 3),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "  Failed CalcTests.Subtracts [3 ms]",
          failures: ["CalcTests.Subtracts"],
        },
      ],
    ],
    [
      "verbose",
      "tail -5",
      (lines) => lines.slice(-6),
      [{ outcome: "passed", basis: "summary", line: "Test Run Successful.", counts: { passed: 2, skipped: 1 } }],
    ],
    [
      "verbose",
      "grep 'Passed C'",
      (lines) => lines.filter((line) => line.includes("Passed C")),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "  Passed CalcTests.Doubles [3 ms]",
          passes: ["CalcTests.Adds", "CalcTests.Doubles"],
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(dotnetTest, cut(capture(`dotnet-test/${name}`).lines))).toEqual(expected);
  });

  test.each(["dotnet-build/pass"])("claims nothing in %s", (id) => {
    expect(dotnetTest.read(capture(id).lines)).toEqual([]);
  });
});
