import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { COMPILATION_ERROR, taskInvocation } from "./mix.ts";

const FLAGS = {
  valued: ["--profile", "--long-compilation-threshold"],
  inert: ["--list"],
  variants: ["--warnings-as-errors"],
};

const STARTED = /^(?:==> \w+$|Compiling \d+ files? \(\.\w+\)$)/;
const GENERATED = /^Generated \w+ app$/;
const FAILED = /^(?:Compilation failed due to warnings|could not compile dependency :)/;

export const mixCompile: Runner = {
  name: "mix compile",
  kind: "build",
  languages: ["elixir"],
  compiles: true,
  silentOnSuccess: true,
  programs: ["mix"],
  match: (argv) => taskInvocation(argv, "compile", FLAGS),
  signature: /^(?:Generated \w{1,100} app$|== Compilation error in file |Compilation failed due to warnings)/m,
  failureSamples: [
    "    error: undefined function missing/0",
    "== Compilation error in file lib/a.ex ==",
    "** (CompileError) lib/a.ex: cannot compile module A (errors have been logged)",
  ],
  read(lines) {
    const log = new RunLog();
    // Each dependency prints "Generated" too, so only one that no more compiling follows is the verdict.
    let generated: { line: number; warnings: number } | undefined;
    let warnings = 0;
    for (const [line, text] of lines.entries()) {
      const file = COMPILATION_ERROR.exec(text)?.[1];
      if (STARTED.test(text)) {
        generated = undefined;
        warnings = 0;
      } else if (/^ {0,8}warning: /.test(text)) warnings++;
      else if (GENERATED.test(text)) generated = { line, warnings };
      // Scripts (.exs) are compiled by the task that runs them, after the build has passed.
      else if ((file && !file.endsWith(".exs")) || FAILED.test(text)) {
        generated = undefined;
        log.failed(line, file);
        log.close("failed", line);
      }
    }
    if (generated)
      log.close("passed", generated.line, generated.warnings ? { warnings: generated.warnings } : undefined);
    return log.finish();
  },
};
