import type { Invocation } from "./runner.ts";

export interface Arguments {
  positionals: string[];
  /** Each flag as written, without its value, with the values it was given in order. */
  flags: Map<string, string[]>;
}

/** Splits arguments into flags and positionals. `valued` lists the flags whose value may be the next word. */
export function splitArguments(args: readonly string[], valued: readonly string[] = []): Arguments {
  const positionals: string[] = [];
  const flags = new Map<string, string[]>();
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    if (word === "--") continue;
    if (!word.startsWith("-") || word === "-") {
      positionals.push(word);
      continue;
    }
    const equals = word.indexOf("=");
    const flag = equals < 0 ? word : word.slice(0, equals);
    const values = flags.get(flag) ?? [];
    flags.set(flag, values);
    if (equals >= 0) values.push(word.slice(equals + 1));
    else if (valued.includes(flag)) values.push(args[++index] ?? "");
  }
  return { positionals, flags };
}

export function hasFlag({ flags }: Arguments, ...names: readonly string[]): boolean {
  return names.some((name) => flags.has(name));
}

/** The last value given to any of the flags. */
export function flagValue({ flags }: Arguments, ...names: readonly string[]): string | undefined {
  return names.flatMap((name) => flags.get(name) ?? []).at(-1);
}

/** The flags that are present, each with its value: `["-k parse", "--lf"]`. */
export function writtenFlags({ flags }: Arguments, names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const values = flags.get(name);
    if (!values) return [];
    return values.length ? values.map((value) => `${name} ${value}`) : [name];
  });
}

/** A tool's flags, sorted by what they mean for the evidence. */
export interface FlagTable {
  /** Flags that take a value, whichever other list names them too. */
  valued?: readonly string[];
  /** With one of these it runs no check. `--help` and `--version` always count. */
  inert?: readonly string[];
  filters?: readonly string[];
  variants?: readonly string[];
  stopsEarly?: readonly string[];
  /** Flags whose value is a target. */
  targets?: readonly string[];
  fixes?: readonly string[];
  statusIsMeaningless?: readonly string[];
}

/** The invocation of a tool whose positionals are its targets. */
export function invocationOf(args: readonly string[], table: FlagTable): Invocation | undefined {
  const parsed = splitArguments(args, table.valued);
  if (hasFlag(parsed, "--help", "--version", ...(table.inert ?? []))) return undefined;
  const invocation: Invocation = {
    targets: [...parsed.positionals, ...(table.targets ?? []).flatMap((name) => parsed.flags.get(name) ?? [])],
    filters: writtenFlags(parsed, table.filters ?? []),
  };
  const variants = writtenFlags(parsed, table.variants ?? []);
  if (variants.length) invocation.variants = variants;
  if (hasFlag(parsed, ...(table.stopsEarly ?? []))) invocation.stopsEarly = true;
  if (hasFlag(parsed, ...(table.fixes ?? []))) invocation.rewrites = "fixes";
  if (hasFlag(parsed, ...(table.statusIsMeaningless ?? []))) invocation.statusIsMeaningless = true;
  return invocation;
}
