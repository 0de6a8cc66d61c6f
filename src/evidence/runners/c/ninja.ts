import { hasFlag, splitArguments } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { BUILD_FAILURES, NOT_A_BUILD, readBuild } from "./build-output.ts";

export const ninja: Runner = {
  name: "ninja",
  kind: "build",
  languages: ["c"],
  compiles: true,
  programs: ["ninja"],
  match(argv) {
    // `-C` is where the build is, not a scope.
    const args = splitArguments(argv.slice(1), ["-C", "-f", "-j", "-k", "-l", "-d", "-t", "-w"]);
    const named = args.positionals;
    if (hasFlag(args, "-h", "--help", "--version", "-n", "-t")) return undefined;
    if (named.length && named.every((name) => NOT_A_BUILD.test(name))) return undefined;
    const whole = named.includes("all") || named.includes("install");
    return { targets: whole ? [] : named.filter((name) => !NOT_A_BUILD.test(name)), filters: [] };
  },
  signature: /^ninja: (?:build stopped: |no work to do\.$)|^\[\d{1,9}\/\d{1,9}\] (?:Building|Linking) (?:C|CXX) /m,
  failureSamples: BUILD_FAILURES,
  read: readBuild,
};
