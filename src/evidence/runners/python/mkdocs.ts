import type { Reading, Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";

const FLAGS: PythonFlags = {
  valued: flags("-f --config-file -t --theme -d --site-dir"),
  inert: ["-V"],
  variants: ["-s", "--strict"],
};

const BUILT = /^INFO +- +Documentation built in /;
const ABORTED =
  /^Aborted with (?:\d+ (?:warnings?|errors?)\b.{0,40} in strict mode|(?:a|\d+) configuration errors?|a BuildError)!$/i;

export const mkdocs: Runner = {
  name: "mkdocs",
  kind: "build",
  languages: ["docs", "python"],
  programs: ["mkdocs"],
  match: (argv) => pythonInvocation(argv.slice(1), FLAGS, "build"),
  signature:
    /^INFO {1,8}- {1,2}Documentation built in |^Aborted with .{1,60}(?:strict mode|onfiguration errors?|BuildError)!$/m,
  read: (lines) =>
    lines.flatMap((text, line): Reading[] => {
      if (BUILT.test(text)) return [{ outcome: "passed", basis: "summary", line }];
      return ABORTED.test(text) ? [{ outcome: "failed", basis: "summary", line }] : [];
    }),
  failureSamples: [
    "Aborted with 1 warnings in strict mode!",
    "ERROR   -  Config value 'theme': Unrecognised theme name",
  ],
};
