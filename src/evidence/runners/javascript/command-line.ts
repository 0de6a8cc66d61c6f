import { type Arguments, flagValue, hasFlag, splitArguments, writtenFlags } from "../arguments.ts";
import type { Invocation } from "../runner.ts";

/** A tool's flags. Each entry is a list separated by white space; `--a-b` and `--aB` are the same flag. */
export interface Flags {
  /** Flags that take the next word, unless that is a flag. Whichever other entry names them too. */
  valued?: string;
  /** Flags that take every word up to the next flag. */
  greedy?: string;
  /** With one of these it runs no check. Help, version and `--watch` always count. */
  inert?: string;
  filters?: string;
  variants?: string;
  stopsEarly?: string;
  fixes?: string;
  /** Flags whose value is a target. */
  targets?: string;
  directory?: string;
}

const WHOLE_PROJECT = /^(?:\.\/?|(?:\.\/)?\*\*(?:\/\*[^/]*)?)$/;

function words(list = ""): string[] {
  return list.split(/\s+/).filter(Boolean);
}

function spelling(flag: string): string {
  return flag.startsWith("--") ? flag.replaceAll("-", "").toLowerCase() : flag;
}

/** Splits arguments, with each known flag under the table's spelling. A flag set to `false` is dropped. */
export function parse(args: readonly string[], table: Flags): Arguments {
  const known = new Map(
    Object.values(table)
      .flatMap((list: string) => words(list))
      .map((flag) => [spelling(flag), flag]),
  );
  const [valued, greedy] = [words(table.valued), words(table.greedy)];
  const joined: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    const [, written, inline = ""] = /^(--?[^=-][^=]*)(=.*)?$/s.exec(word) ?? [];
    if (!written) {
      joined.push(word);
      continue;
    }
    const flag = known.get(spelling(written)) ?? written;
    const hasValue = () => !(args[index + 1] ?? "-").startsWith("-");
    // Any flag may be given a number or a boolean, and a dotted one (`--coverage.reporter`) is a setting.
    const takesNext =
      valued.includes(flag) || flag.includes(".") || /^(?:true|false|\d+%?)$/.test(args[index + 1] ?? "");
    const values = inline ? [inline] : [];
    if (!inline && takesNext && hasValue()) values.push(`=${args[++index]}`);
    while (greedy.includes(flag) && hasValue()) values.push(`=${args[++index]}`);
    for (const value of values.length ? values : [""]) if (value !== "=false") joined.push(flag + value);
  }
  return splitArguments(joined);
}

/** The invocation of parsed arguments. `named` is the positionals that are targets, by default all of them. */
export function invocation(parsed: Arguments, table: Flags, named = parsed.positionals): Invocation | undefined {
  if (hasFlag(parsed, "-h", "--help", "--version", "--watch", ...words(table.inert))) return undefined;
  const targets = [...named, ...words(table.targets).flatMap((flag) => parsed.flags.get(flag) ?? [])];
  const found: Invocation = {
    targets: targets.some((target) => WHOLE_PROJECT.test(target)) ? [] : targets,
    filters: writtenFlags(parsed, words(table.filters)),
  };
  const variants = writtenFlags(parsed, words(table.variants));
  if (variants.length) found.variants = variants;
  const bails = words(table.stopsEarly).some((flag) => hasFlag(parsed, flag) && flagValue(parsed, flag) !== "0");
  if (bails) found.stopsEarly = true;
  if (hasFlag(parsed, ...words(table.fixes))) found.rewrites = "fixes";
  const directory = flagValue(parsed, ...words(table.directory));
  if (directory) found.directory = directory;
  return found;
}

/** For a tool whose positionals are all targets. */
export function matchPlain(argv: readonly string[], table: Flags): Invocation | undefined {
  return invocation(parse(argv.slice(1), table), table);
}

/** For a tool whose first positional must be one of `commands`, and whose others are targets. */
export function matchCommand(argv: readonly string[], table: Flags, ...commands: string[]): Invocation | undefined {
  const parsed = parse(argv.slice(1), table);
  const [command = "", ...targets] = parsed.positionals;
  return commands.includes(command) ? invocation(parsed, table, targets) : undefined;
}
