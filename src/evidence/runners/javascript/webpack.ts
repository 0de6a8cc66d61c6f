import { countWords } from "../reading.ts";
import type { Runner } from "../runner.ts";
import { type Flags, invocation, parse } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = { valued: "-c --config --config-name --mode", inert: "-v -w", variants: "-c --config --mode" };
const OTHER_COMMAND = /^(?:serve|server|s|watch|w|init|create|info|help|version|configtest)$/;

const COMPILED = /^(?:\S+ \()?webpack(?: \d[\d.]*)?\)? compiled (?:successfully|with \d)/;
const MEANINGS = { error: "failed", errors: "failed", warning: "warnings", warnings: "warnings" } as const;

const REPORT: Report = {
  row: (text) =>
    COMPILED.test(text) ? { key: "compiled", counts: countWords(text, MEANINGS), conclusive: true } : undefined,
  failure: /^ERROR(?:\[\w+\])? in (\.\/\S+)/,
};

export const webpack: Runner = {
  name: "webpack",
  kind: "build",
  languages: ["javascript", "styles"],
  programs: ["webpack", "webpack-cli"],
  match(argv) {
    const parsed = parse(argv.slice(1), FLAGS);
    // Entry points are where a build starts, not a part of it.
    return OTHER_COMMAND.test(parsed.positionals[0] ?? "") ? undefined : invocation(parsed, FLAGS, []);
  },
  signature: /^(?:\S+ \()?webpack(?: \d[\d.]{0,12})?\)? compiled (?:successfully|with \d)/m,
  failureSamples: ["ERROR in ./src/index.js 1:0-19", "webpack 5.114.2 compiled with 1 error in 511 ms"],
  read: (lines) => readReport(lines, REPORT),
};
