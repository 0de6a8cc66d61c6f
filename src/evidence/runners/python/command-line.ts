import { type FlagTable, invocationOf } from "../arguments.ts";
import type { Invocation } from "../runner.ts";

export interface PythonFlags extends FlagTable {
  /**
   * For tools whose plugins add flags: the long flags known to take no value. Any other long flag is
   * taken to own the next word, unless that names Python code, since a false target narrows a run.
   */
  switches?: RegExp;
}

const NAMES_CODE = /\.py(?:::|$)|^(?:\.\/)?(?:tests?|src)(?:\/|$)/;

/** The invocation of a Python tool. With `subcommand`, undefined unless the first positional is that word. */
export function pythonInvocation(
  args: readonly string[],
  table: PythonFlags,
  subcommand?: string,
): Invocation | undefined {
  const invocation = invocationOf(attachValues(args, table), {
    ...table,
    valued: [],
    inert: ["-h", ...(table.inert ?? [])],
  });
  if (!invocation || (subcommand && invocation.targets.shift() !== subcommand)) return undefined;
  if (invocation.targets.some((target) => target === "." || target === "./")) invocation.targets = [];
  return invocation;
}

/** Spells every flag as `-x` or `-k=value`: argparse also accepts `-xk value`, `-kvalue` and optional values. */
export function attachValues(args: readonly string[], { valued = [], switches }: PythonFlags): string[] {
  const words: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    const isCluster = /^-[a-z]./i.test(word) && !valued.includes(word);
    for (const part of isCluster ? splitCluster(word, valued) : [word]) {
      const next = args[index + 1] ?? "-";
      const isUnknown = switches && /^--[\w-]+$/.test(part) && !switches.test(part);
      const ownsNext = valued.includes(part) || (isUnknown && !NAMES_CODE.test(next));
      words.push(ownsNext && !next.startsWith("-") ? `${part}=${args[++index]}` : part);
    }
  }
  return words;
}

function splitCluster(word: string, valued: readonly string[]): string[] {
  const flags: string[] = [];
  for (let index = 1; index < word.length; index++) {
    const flag = `-${word[index]}`;
    if (valued.includes(flag) && index + 1 < word.length) {
      return [...flags, `${flag}=${word.slice(index + 1).replace(/^=/, "")}`];
    }
    flags.push(flag);
  }
  return flags;
}

/** A list of flags, written as a tool's help would. */
export function flags(text: string): string[] {
  return text.trim().split(/\s+/);
}
