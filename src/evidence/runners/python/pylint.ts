import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { readProblems } from "./problems.ts";

const FLAGS: PythonFlags = {
  valued: flags("-d -e -f -j -r -s --rcfile --ignore --ignore-paths --ignore-patterns --source-roots --output"),
  switches: /^--(?:errors-only|exit-zero|verbose|enable-all-extensions)$/,
  inert: flags(`--long-help --help-msg --list-msgs --list-msgs-enabled --list-groups --list-extensions --generate-rcfile
    --generate-toml-config --full-documentation`),
  filters: ["-E", "--errors-only"],
  statusIsMeaningless: ["--exit-zero"],
};

const MESSAGE = /^(\S.{0,300}?):\d+:\d+: ([CRWEF])\d{4}: /;
const RATING = /^Your code has been rated at (-?[\d.]+)\/10/;

export const pylint: Runner = {
  name: "pylint",
  kind: "lint",
  languages: ["python"],
  programs: ["pylint"],
  match: (argv) => pythonInvocation(argv.slice(1), FLAGS),
  signature: /^Your code has been rated at |^\*{13} Module \w/m,
  read(lines) {
    let warnings = 0;
    return readProblems(lines, {
      problem(text) {
        const [, file, category] = MESSAGE.exec(text) ?? [];
        if (category === "E" || category === "F") return file;
        if (category) warnings++;
        return undefined;
      },
      verdict(text, _line, errors) {
        const score = RATING.exec(text)?.[1];
        if (!score) return undefined;
        const counts = { failed: errors, warnings };
        warnings = 0;
        if (errors) return { outcome: "failed", counts };
        if (text.includes("below fail-under threshold")) return { outcome: "failed" };
        // Whether a lower score passes depends on the project's `fail-under`, which only the exit status shows.
        return Number(score) === 10 && !counts.warnings ? { outcome: "passed" } : undefined;
      },
    });
  },
  failureSamples: [
    "app.py:3:6: E0602: Undefined variable 'missing' (undefined-variable)",
    "Your code has been rated at 7.50/10",
  ],
};
