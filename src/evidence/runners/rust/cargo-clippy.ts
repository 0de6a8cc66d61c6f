import { hasFlag } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { cargoCommand } from "./cargo.ts";
import { COMPILER_FAILURES, readCompilation } from "./compiler-output.ts";

export const cargoClippy: Runner = {
  name: "cargo clippy",
  kind: "lint",
  aliases: ["clippy"],
  languages: ["rust"],
  compiles: true,
  silentOnSuccess: true,
  programs: ["cargo"],
  match(argv) {
    const command = cargoCommand(argv, ["clippy"]);
    if (!command || hasFlag(command.args, "--explain")) return undefined;
    const { args, passedOn, invocation } = command;
    // Lint levels decide whether a warning fails the run.
    if (passedOn.length) invocation.variants = [...(invocation.variants ?? []), passedOn.join(" ")];
    if (hasFlag(args, "--fix")) invocation.rewrites = "fixes";
    return invocation;
  },
  signature: /^ {1,8}= help: for further information visit https:\/\/rust-lang\.github\.io\/rust-clippy\//m,
  failureSamples: ["error: unneeded `return` statement", ...COMPILER_FAILURES],
  read: (lines) => readCompilation(lines, "clippy"),
};
