import { posix } from "node:path";
import { type Arguments, flagValue, hasFlag, splitArguments, writtenFlags } from "../arguments.ts";
import type { Invocation } from "../runner.ts";

export const COULD_NOT_COMPILE = /^error: (?:could not compile|failed to run custom build command for) `([\w-]+)/;

const VALUED = [
  "-p --package --exclude --bin --example --test --bench -F --features --target --target-dir --profile -j --jobs",
  "--manifest-path --lockfile-path --message-format --color --config -Z -C --artifact-dir",
].flatMap((words) => words.split(" "));
const VARIANTS = [
  "--release",
  "-r",
  "--profile",
  "--target",
  "--features",
  "-F",
  "--all-features",
  "--no-default-features",
];

export interface CargoCommand {
  /** Cargo's own arguments, without the subcommand. */
  args: Arguments;
  /** What follows `--`, for the test harness, clippy or rustfmt. */
  passedOn: string[];
  invocation: Invocation;
}

/** A cargo command whose subcommand is one of `names`. `valued` adds that subcommand's value-taking flags. */
export function cargoCommand(
  argv: readonly string[],
  names: readonly string[],
  valued: readonly string[] = [],
): CargoCommand | undefined {
  const dashes = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const args = splitArguments(argv.slice(1, dashes), [...VALUED, ...valued]);
  const passedOn = argv.slice(dashes + 1);
  if (!names.includes(args.positionals.shift() ?? "")) return undefined;
  if (hasFlag(args, "-h", "--help", "-V", "--version") || passedOn.includes("--help")) return undefined;

  const packages = ["-p", "--package"].flatMap((name) => args.flags.get(name) ?? []);
  const invocation: Invocation = {
    targets: hasFlag(args, "--workspace", "--all") ? [] : packages,
    filters: writtenFlags(args, ["--exclude"]),
  };
  const variants = writtenFlags(args, VARIANTS);
  if (variants.length) invocation.variants = variants;
  const directory = flagValue(args, "-C") ?? posix.dirname(flagValue(args, "--manifest-path") ?? "Cargo.toml");
  if (directory !== ".") invocation.directory = directory;
  return { args, passedOn, invocation };
}

/** The invocation of `cargo test` or `cargo nextest run`, whose positionals select tests by name. */
export function testInvocation(
  { args, passedOn, invocation }: CargoCommand,
  filters: readonly string[] = [],
): Invocation | undefined {
  const harness = splitArguments(passedOn, ["--skip", "--test-threads", "--format", "--color", "--logfile", "-Z"]);
  if (hasFlag(args, "--no-run") || hasFlag(harness, "--list")) return undefined;
  // `--lib --tests` or `--lib --bins` is how some projects spell "everything but the doctests".
  const kinds = hasFlag(args, "--all-targets", "--tests", "--bins")
    ? []
    : ["--lib", "--doc", "--test", "--bin", "--example", "--bench"];
  return {
    ...invocation,
    filters: [
      ...invocation.filters,
      ...args.positionals,
      ...harness.positionals,
      ...writtenFlags(args, [...kinds, ...filters]),
      ...writtenFlags(harness, ["--skip", "--ignored"]),
    ],
    ...(!hasFlag(args, "--no-fail-fast") && { stopsEarly: true }),
  };
}
