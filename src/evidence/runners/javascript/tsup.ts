import type { Runner } from "../runner.ts";
import { type Flags, invocation, parse } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = { valued: "--config", inert: "-v", variants: "--config" };

/** Each format reports for itself and nothing sums them up, but declarations are built last. */
const REPORT: Report = {
  opens: /^CLI tsup v\d/,
  row: (text) => (/^DTS \S+ Build success in /.test(text) ? { key: "declarations", conclusive: true } : undefined),
  pass: /^(?:CJS|ESM|IIFE) \S+ Build success in /,
  fatal: /^(?:CJS|ESM|IIFE|DTS) Build (?:failed|error)$|^Error: error occurr?ed in dts build$/,
};

export const tsup: Runner = {
  name: "tsup",
  kind: "build",
  languages: ["javascript", "styles"],
  programs: ["tsup", "tsup-node"],
  // Entry points are where a build starts, not a part of it.
  match: (argv) => invocation(parse(argv.slice(1), FLAGS), FLAGS, []),
  signature: /^CLI tsup v\d|^(?:CJS|ESM|IIFE|DTS) (?:\S+ )?Build (?:success|failed|error)/m,
  failureSamples: ["CJS Build failed", "Error: error occurred in dts build"],
  read: (lines) => readReport(lines, REPORT),
};
