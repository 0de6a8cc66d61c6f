import { invocationOf } from "../arguments.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { cargoCommand } from "./cargo.ts";

const RUSTFMT_FLAGS = {
  valued: ["--edition", "--style-edition", "--config", "--config-path", "--color", "--emit"],
  inert: ["-h", "-V", "--print-config", "--emit"],
};

const DIFF = /^Diff in (.+\.rs)(?::| at line )\d+:$/;

export const cargoFmt: Runner = {
  name: "cargo fmt",
  kind: "lint",
  aliases: ["rustfmt"],
  languages: ["rust"],
  formatter: true,
  silentOnSuccess: true,
  programs: ["cargo", "rustfmt"],
  match(argv) {
    const invocation =
      argv[0] === "rustfmt" ? invocationOf(argv.slice(1), RUSTFMT_FLAGS) : cargoCommand(argv, ["fmt"])?.invocation;
    return invocation && !argv.includes("--check") ? { ...invocation, rewrites: "layout" } : invocation;
  },
  signature: /^Diff in .{1,500}\.rs(?::| at line )\d{1,9}:$/m,
  failureSamples: ["Diff in /project/src/lib.rs:1:"],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const file = DIFF.exec(text)?.[1];
      if (file) log.failed(line, file);
    });
    return log.finish();
  },
};
