import { hasFlag } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { type Flags, invocation, parse } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = { inert: "--serve --servedir" };

const REPORT: Report = {
  row: (text) => (/^⚡\uFE0F? Done in \d/.test(text) ? { key: "done", conclusive: true } : undefined),
  failure: /^[✘X] \[ERROR\] /,
};

export const esbuild: Runner = {
  name: "esbuild",
  kind: "build",
  languages: ["javascript", "styles"],
  programs: ["esbuild"],
  match(argv) {
    const parsed = parse(argv.slice(1), FLAGS);
    // A bundle takes in all that its entry points import.
    return invocation(parsed, FLAGS, hasFlag(parsed, "--bundle") ? [] : parsed.positionals);
  },
  // Its errors are no signature: tsup, Vite and Wrangler print them too.
  signature: /^⚡\uFE0F? Done in \d/m,
  failureSamples: ['✘ [ERROR] Could not resolve "./gone.js"', "1 error"],
  read: (lines) => readReport(lines, REPORT),
};
