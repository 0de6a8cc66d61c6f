import { hasFlag } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { goCommand, goInvocation } from "./go-arguments.ts";
import { CANNOT_LOAD, diagnosticOf, readProblems } from "./problems.ts";

export const goVet: Runner = {
  name: "go vet",
  kind: "lint",
  aliases: ["govet"],
  languages: ["go"],
  compiles: true,
  silentOnSuccess: true,
  programs: ["go"],
  match(argv) {
    const parsed = goCommand(argv, "vet");
    // With `-json` it exits 0 and reports in a form that is not read here.
    if (!parsed || hasFlag(parsed, "-json")) return undefined;
    return { ...goInvocation(parsed), ...(hasFlag(parsed, "-fix") ? { rewrites: "fixes" } : {}) };
  },
  signature: /^vet(?:\.exe)?: \S+\.go:\d+:\d+: /m,
  failureSamples: ['tax/tax.go:5:27: fmt.Printf format %d has arg "x" of wrong type string'],
  read: (lines) =>
    readProblems(lines, (text) => {
      if (CANNOT_LOAD.test(text)) return "";
      const found = diagnosticOf(text.replace(/^vet(?:\.exe)?: /, ""));
      return found?.check ? undefined : found?.file;
    }),
};
