import { hasFlag } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { cargoCommand } from "./cargo.ts";
import { COMPILER_FAILURES, readCompilation } from "./compiler-output.ts";

export const cargoBuild: Runner = {
  name: "cargo build",
  kind: "build",
  languages: ["rust"],
  compiles: true,
  silentOnSuccess: true,
  programs: ["cargo"],
  match(argv) {
    const test = cargoCommand(argv, ["test", "t"]);
    return (test && hasFlag(test.args, "--no-run") ? test : cargoCommand(argv, ["build", "b"]))?.invocation;
  },
  signature:
    /^ {0,8}Finished `?[\w-]{1,40}`? (?:profile )?\[[a-z +]{1,40}\] target\(s\) in |^error: could not compile `/m,
  failureSamples: COMPILER_FAILURES,
  read: (lines) => readCompilation(lines, "build"),
};
