import { hasFlag } from "../arguments.ts";
import type { Invocation, Runner } from "../runner.ts";
import { goArguments, goCommand, goInvocation } from "./go-arguments.ts";
import { diagnosticOf, readProblems } from "./problems.ts";

const PROGRAMS = ["gofmt", "goimports", "gofumpt"];
const LISTED = /^([^\s:]+\.go)$|^diff (?:-u )?\S+\.go\.orig (\S+\.go)$/;

function invocationOf(argv: readonly string[]): Invocation | undefined {
  const parsed = goArguments(argv.slice(1), "-r -local -srcdir -lang -modpath -cpuprofile");
  if (hasFlag(parsed, "-h", "-help", "-version")) return undefined;
  // Unlike the go command, these walk a folder to the bottom.
  const targets = parsed.positionals.some((path) => path === "." || path === "./") ? [] : parsed.positionals;
  if (hasFlag(parsed, "-w")) return { targets, filters: [], rewrites: hasFlag(parsed, "-r") ? "fixes" : "layout" };
  return hasFlag(parsed, "-l", "-d") ? { targets, filters: [], statusIsMeaningless: true } : undefined;
}

function unparsedFile(text: string): string | undefined {
  const found = diagnosticOf(text);
  return found && /^(?:expected |missing ',' |illegal |[a-z ]+ not terminated)/.test(found.message)
    ? found.file
    : undefined;
}

export const gofmt: Runner = {
  name: "gofmt",
  kind: "lint",
  aliases: ["goimports", "gofumpt"],
  languages: ["go"],
  formatter: true,
  silentOnSuccess: true,
  programs: PROGRAMS,
  match(argv) {
    const invocation = invocationOf(argv);
    return invocation?.rewrites ? undefined : invocation;
  },
  failureSamples: ["tax/tax.go"],
  read: (lines) =>
    readProblems(lines, (text) => {
      const listed = LISTED.exec(text);
      return listed?.[1] ?? listed?.[2] ?? unparsedFile(text);
    }),
};

/** A runner of its own, because here a listed file is one that was put right. */
export const gofmtWrite: Runner = {
  name: "go fmt",
  kind: "lint",
  aliases: PROGRAMS,
  languages: ["go"],
  formatter: true,
  silentOnSuccess: true,
  programs: [...PROGRAMS, "go"],
  match(argv) {
    if (argv[0] === "go") {
      const parsed = goCommand(argv, "fmt");
      return parsed && { ...goInvocation(parsed), rewrites: "layout" };
    }
    const invocation = invocationOf(argv);
    return invocation?.rewrites ? invocation : undefined;
  },
  failureSamples: ["tax/tax.go:2:12: expected ')', found '{'"],
  read: (lines) => readProblems(lines, unparsedFile),
};
