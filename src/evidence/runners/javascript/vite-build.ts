import type { Runner } from "../runner.ts";
import { type Flags, matchCommand } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `-c --config -m --mode --base --outDir --assetsDir --target --ssr --sourcemap --minify --manifest
    --ssrManifest -l --logLevel --configLoader -d --debug -f --filter`,
  inert: "-v -w",
  variants: "-c --config -m --mode --ssr",
};

const REPORT: Report = {
  opens: /^vite v\d\S* building /,
  row: (text) => (/^✓ built in \d/.test(text) ? { key: "built", conclusive: true } : undefined),
  fatal: /^[x✗] Build failed in \d|^error during build:$/,
};

export const viteBuild: Runner = {
  name: "vite build",
  kind: "build",
  aliases: ["vite"],
  languages: ["javascript", "styles"],
  programs: ["vite"],
  match: (argv) => matchCommand(argv, FLAGS, "build"),
  signature: /^✓ built in \d|^[x✗] Build failed in \d|^error during build:$/m,
  failureSamples: ["✗ Build failed in 88ms", "error during build:"],
  read: (lines) => readReport(lines, REPORT),
};
