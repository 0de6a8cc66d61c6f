import { posix } from "node:path";
import { type Arguments, flagValue, hasFlag, splitArguments } from "../arguments.ts";
import type { Invocation } from "../runner.ts";

export const MAVEN_PROGRAMS = ["mvn", "mvnw", "mvnd"];
export const VERDICT = /^\[INFO\] BUILD (SUCCESS|FAILURE)$/;
export const FAILED_GOAL = /^\[ERROR\] Failed to execute goal (\S+)/;
export const TEST_PLUGIN = /(?:surefire|failsafe)[\w-]*:/;
export const SOURCE_ERROR = /^\[ERROR\] (\S+\.(?:java|kt|scala|groovy)): ?[[(]\d+, ?\d+[\])]/;
/** The last line of every failure, and all that `| tail -3` keeps. */
export const FAILURE_FOOTER = /^\[ERROR\] (?:\[Help 1\] http|After correcting the problems, you can resume)/;

const VALUED = [
  "-f --file -pl --projects -P --activate-profiles -rf --resume-from -s --settings -gs --global-settings",
  "-t --toolchains -T --threads -l --log-file -b --builder -D --define --color",
].flatMap((words) => words.split(" "));

export interface MavenCommand {
  goals: string[];
  properties: Map<string, string>;
  invocation: Invocation;
}

function propertiesOf({ flags }: Arguments): Map<string, string> {
  const properties = new Map<string, string>();
  for (const [flag, values] of flags) {
    if (flag === "-D" || flag === "--define") {
      for (const [name = "", value = "true"] of values.map((pair) => pair.split("="))) properties.set(name, value);
    } else if (flag.startsWith("-D")) properties.set(flag.slice(2), values.at(-1) ?? "true");
  }
  return properties;
}

export function mavenCommand(argv: readonly string[]): MavenCommand | undefined {
  const args = splitArguments(argv.slice(1), VALUED);
  if (hasFlag(args, "-h", "--help", "-v", "--version")) return undefined;
  const resumed = flagValue(args, "-rf", "--resume-from");
  const invocation: Invocation = {
    targets: flagValue(args, "-pl", "--projects")?.split(",") ?? [],
    filters: resumed ? [`-rf ${resumed}`] : [],
  };
  const profile = flagValue(args, "-P", "--activate-profiles") ?? argv.find((word) => /^-P./.test(word))?.slice(2);
  if (profile) invocation.variants = [`-P ${profile}`];
  const file = flagValue(args, "-f", "--file") ?? ".";
  const directory = file.endsWith(".xml") ? posix.dirname(file) : file;
  if (directory !== ".") invocation.directory = directory;
  if (hasFlag(args, "-fn", "--fail-never")) invocation.statusIsMeaningless = true;
  return { goals: args.positionals, properties: propertiesOf(args), invocation };
}
