import { hasFlag, writtenFlags } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { goArguments, goInvocation } from "./go-arguments.ts";
import { diagnosticOf, readProblems } from "./problems.ts";

export const STATICCHECK_CODE = /^(?:(?:SA?|ST|QF|U)\d{4}|compile)$/;

export const staticcheck: Runner = {
  name: "staticcheck",
  kind: "lint",
  languages: ["go"],
  silentOnSuccess: true,
  programs: ["staticcheck"],
  match(argv) {
    const parsed = goArguments(argv.slice(1), "-checks -explain -f -fail -go -tags");
    if (hasFlag(parsed, "-h", "-help", "-version", "-explain", "-list-checks", "-merge")) return undefined;
    return goInvocation(
      parsed,
      writtenFlags(parsed, ["-checks"]).filter((flag) => !/ (?:all|inherit)/.test(flag)),
    );
  },
  signature: /^[^\s:]+\.go:\d+:\d+: .+ \((?:SA?|ST|QF|U)\d{4}\)$/m,
  failureSamples: ["tax/tax.go:5:6: func show is unused (U1000)"],
  read: (lines) =>
    readProblems(lines, (text) => {
      const found = diagnosticOf(text);
      return STATICCHECK_CODE.test(found?.check ?? "") ? found?.file : undefined;
    }),
};
