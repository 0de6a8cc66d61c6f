import { hasFlag } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { type Flags, invocation, parse } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `-p --project -t --target -m --module --moduleResolution --lib --types --typeRoots --jsx --outDir --outFile
    --rootDir --baseUrl --declarationDir --tsBuildInfoFile --locale --generateTrace`,
  inert: "-v -w --init --all --showConfig --listFilesOnly --clean --dry --noCheck --lsp",
};
const SOURCE = /\.(?:[cm]?[jt]sx?|vue)$/;
const ROOT_PROJECT = /^(?:\.\/)?tsconfig\.json$/;

/** Only `--pretty` prints a total. A bare "Found 1 error." is left alone, since Biome and Ruff print it too. */
const TOTAL =
  /^Found (\d+) errors? in (?:\d+ files\.$|the same file, starting at: |\S+\.(?:[cm]?[jt]sx?|vue|json):\d+$)/;

const REPORT: Report = {
  row(text) {
    const failed = TOTAL.exec(text)?.[1];
    return failed ? { key: "total", counts: { failed: Number(failed) } } : undefined;
  },
  // `error TS` stays the same in every locale. A path may have brackets, as Next.js route groups do.
  failure:
    /^(?:((?:\w:)?[^\s:][^:]*)\(\d+,\d+\): |((?:\w:)?[^\s:][^:]*):\d+:\d+ - )?error TS(?!18003)\d+: |^Errors {2}Files$/,
  suspect: /^ {1,5}\d+ {2}(\S+\.(?:[cm]?tsx?|vue)):\d+$/,
  listsAfterSummary: true,
  empty: /^error TS18003: /,
};

export const tsc: Runner = {
  name: "tsc",
  kind: "types",
  aliases: ["typescript", "vue-tsc", "tsgo"],
  languages: ["javascript"],
  compiles: true,
  silentOnSuccess: true,
  programs: ["tsc", "vue-tsc", "tsgo"],
  match(argv) {
    const parsed = parse(argv.slice(1), FLAGS);
    const builds = hasFlag(parsed, "-b", "--build");
    // Its options are too many to list, so outside build mode only a source file counts as a target.
    const named = parsed.positionals.filter((word) => builds || SOURCE.test(word));
    const projects = ["-p", "--project"].flatMap((flag) => parsed.flags.get(flag) ?? []);
    const targets = [...named, ...projects].map((target) => (ROOT_PROJECT.test(target) ? "." : target));
    // In build mode `-v` is verbose and `-d` a dry run.
    return invocation(parsed, builds ? { inert: "-w -d --dry --clean --noCheck" } : FLAGS, targets);
  },
  signature: /(?:^|\): |\d - )error TS\d{4,5}: |^Found \d+ errors in (?:\d+ files\.$|the same file, )/m,
  failureSamples: ["b.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'."],
  read: (lines) => readReport(lines, REPORT),
};
