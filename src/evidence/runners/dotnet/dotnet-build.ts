import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { BUILD_ERROR, dotnetInvocation } from "./dotnet.ts";

const VERDICT = /^Build (succeeded|FAILED|failed)(?:\.$|(?: with .*)? in [\d.,]+s$)/;
/** In every language: a count of warnings, a count of errors, an empty line and the time taken. */
const COUNT = /^ {4}(?:(\d+) \D{1,30}|\D{1,30} (\d+))$/;
const ERROR_COUNT = / (?:Error\(s\)|Erro\(s\)|Erreur\(s\)|Errores|Fehler|エラー|个错误)$/;
const ELAPSED = /^\D{2,40}\d\d:\d\d:\d\d\.\d\d$/;
const TESTS_FAILED = /^(?:Test Run Failed\.|Test summary: total: \d+[,;] failed: [1-9]|Failed! +- )/;

function countOn(text = ""): number | undefined {
  const found = COUNT.exec(text);
  return found ? Number(found[1] ?? found[2]) : undefined;
}

export const dotnetBuild: Runner = {
  name: "dotnet build",
  kind: "build",
  aliases: ["msbuild"],
  languages: ["dotnet"],
  compiles: true,
  programs: ["dotnet"],
  match: (argv) =>
    ["build", "publish", "pack", "msbuild"].includes(argv[1] ?? "") ? dotnetInvocation(argv.slice(2), {}) : undefined,
  signature:
    /^ {4}\d{1,9} Error\(s\)$|^ {4}\S.{1,40}\n\n[^\d\n]{2,40}\d\d:\d\d:\d\d\.\d\d$|^Build (?:succeeded|failed)(?: with \d.{1,60}\(s\))? in [\d.,]{1,9}s$/m,
  failureSamples: ["/a/A.cs(3,25): error CS0029: Cannot convert [/a/A.csproj]", "Build FAILED.", "    1 Error(s)"],
  read(lines) {
    const log = new RunLog();
    let testsFailed = false;
    let awaitingCounts = false;
    lines.forEach((text, line) => {
      const verdict = VERDICT.exec(text)?.[1];
      const error = BUILD_ERROR.exec(text);
      const failed = ERROR_COUNT.test(text) || ELAPSED.test(lines[line + 2] ?? "") ? countOn(text) : undefined;
      testsFailed ||= TESTS_FAILED.test(text);
      // `dotnet test` calls it a failed build when only tests failed.
      if (testsFailed && !log.failing && verdict !== "succeeded") return;
      if (error) log.recap(line, error[1]);
      else if (verdict) {
        log.close(verdict === "succeeded" ? "passed" : "failed", line);
        awaitingCounts = true;
      } else if (failed !== undefined) {
        const warnings = countOn(lines[line - 1]);
        const counts = { failed, ...(warnings !== undefined && { warnings }) };
        if (awaitingCounts && log.last) log.last.counts = counts;
        else log.close(failed ? "failed" : "passed", line, counts);
        awaitingCounts = false;
      }
    });
    return log.finish();
  },
};
