import { hasFlag, splitArguments, writtenFlags } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { BUILD_FAILURES, NOT_A_BUILD, readBuild } from "./build-output.ts";

export const cmakeBuild: Runner = {
  name: "cmake build",
  kind: "build",
  aliases: ["cmake"],
  languages: ["c"],
  compiles: true,
  programs: ["cmake"],
  match(argv) {
    if (argv[1] !== "--build") return undefined;
    const own = argv.slice(2, argv.includes("--") ? argv.indexOf("--") : undefined);
    const args = splitArguments(own, ["--target", "-t", "--config", "--preset"]);
    const named = ["--target", "-t"].flatMap((name) => args.flags.get(name) ?? []);
    if (hasFlag(args, "--help", "--list-presets") || (named.length && named.every((name) => NOT_A_BUILD.test(name)))) {
      return undefined;
    }
    const variants = writtenFlags(args, ["--config", "--preset"]);
    const whole = named.includes("all") || named.includes("install");
    return { targets: whole ? [] : named, filters: [], ...(variants.length && { variants }) };
  },
  signature: /^\[[ \d]{3}%\] (?:Built target|Building|Linking) |^g?make(?:\[\d\])?: \*\*\* \[CMakeFiles\//m,
  failureSamples: BUILD_FAILURES,
  read: readBuild,
};
