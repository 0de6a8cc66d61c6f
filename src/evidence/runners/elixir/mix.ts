import { type FlagTable, invocationOf } from "../arguments.ts";
import type { Invocation } from "../runner.ts";

export const COMPILATION_ERROR = /^== Compilation error (?:in|on) file (\S+) ==$/;

/** The arguments of `task`, also where `mix do compile + test` chains it. Undefined: it does not run. */
export function taskArguments(argv: readonly string[], task: string): string[] | undefined {
  if (argv[1] !== "do") return argv[1] === task ? argv.slice(2) : undefined;
  const steps: string[][] = [[]];
  for (const word of argv.slice(2)) {
    if (word !== "+" && word !== ",") steps.at(-1)?.push(word.replace(/,$/, ""));
    if (word === "+" || word.endsWith(",")) steps.push([]);
  }
  return steps.find((step) => step[0] === task)?.slice(1);
}

export function taskInvocation(argv: readonly string[], task: string, flags: FlagTable): Invocation | undefined {
  const args = taskArguments(argv, task);
  return args && invocationOf(args, flags);
}
