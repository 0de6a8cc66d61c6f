import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { dotnetInvocation } from "./dotnet.ts";

const FILTERS = ["--diagnostics", "--exclude-diagnostics", "--exclude"];
const FLAGS = {
  valued: [...FILTERS, "--include", "--severity", "--report", "--binarylog"],
  filters: FILTERS,
  targets: ["--include"],
};

/** The analyzers' codes are left out: a build prints them in the same form. */
const PROBLEM = /^(\S[^(]*)\(\d+,\d+\): (?:error|warning) (?:WHITESPACE|ENDOFLINE|FINALNEWLINE|CHARSET|IMPORTS): /;

export const dotnetFormat: Runner = {
  name: "dotnet format",
  kind: "lint",
  languages: ["dotnet"],
  formatter: true,
  silentOnSuccess: true,
  programs: ["dotnet"],
  match(argv) {
    if (argv[1] !== "format") return undefined;
    const part = ["whitespace", "style", "analyzers"].find((name) => name === argv[2]);
    const invocation = dotnetInvocation(argv.slice(part ? 3 : 2), FLAGS);
    if (!invocation || argv.includes("--verify-no-changes")) return invocation;
    return { ...invocation, rewrites: part === "style" || part === "analyzers" ? "fixes" : "layout" };
  },
  signature: /\d\): error (?:WHITESPACE|ENDOFLINE|FINALNEWLINE|CHARSET|IMPORTS): /,
  failureSamples: ["/a/A.cs(3,22): error WHITESPACE: Fix whitespace formatting. [/a/A.csproj]"],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const file = PROBLEM.exec(text)?.[1];
      if (file) log.failed(line, file);
    });
    return log.finish();
  },
};
