import type { Runner } from "../runner.ts";
import { cargoCommand } from "./cargo.ts";
import { COMPILER_FAILURES, readCompilation } from "./compiler-output.ts";

/** It has no signature: its output cannot be told from that of a build. */
export const cargoCheck: Runner = {
  name: "cargo check",
  kind: "types",
  languages: ["rust"],
  compiles: true,
  silentOnSuccess: true,
  programs: ["cargo"],
  match: (argv) => cargoCommand(argv, ["check", "c"])?.invocation,
  failureSamples: COMPILER_FAILURES,
  read: (lines) => readCompilation(lines, "check"),
};
