import type { Runner } from "../runner.ts";
import { type Flags, matchCommand } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: "--experimental-build-mode --experimental-upload-trace --debug-build-paths",
  filters: "--debug-build-paths",
};

/** "Compiled successfully" comes before type checking and prerendering. Only the table of routes means it finished. */
const ROUTES = /^(?:Route \((app|pages)\)|[○●◐ƒλ] {2}\((Static|SSG|Dynamic|Server|Partial Prerender)\) )/;

const REPORT: Report = {
  opens: /^ *(?:▲ )?Next\.js \d/,
  row(text) {
    const key = ROUTES.exec(text)?.[0];
    return key ? { key, conclusive: true } : undefined;
  },
  fatal:
    /^(?:Failed to (?:compile|type check)\.$|> Build (?:error occurred|failed because of)|Error occurred prerendering page |Export encountered an error on | ?(?:⨯ )?Next\.js build worker exited with code: [1-9])/,
};

export const nextBuild: Runner = {
  name: "next build",
  kind: "build",
  aliases: ["next.js", "nextjs"],
  languages: ["javascript", "styles"],
  programs: ["next"],
  match: (argv) => matchCommand(argv, FLAGS, "build"),
  signature:
    /^ {0,3}Creating an optimized production build \.\.\.|^Route \((?:app|pages)\)|^[○●ƒλ] {2}\((?:Static|SSG|Dynamic|Server)\) |^> Build error occurred|^Failed to type check\.$|^Export encountered an error on |Next\.js build worker exited/m,
  failureSamples: ["Failed to compile.", "Failed to type check.", "> Build error occurred"],
  read: (lines) => readReport(lines, REPORT),
};
