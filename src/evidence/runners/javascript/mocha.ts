import type { Runner } from "../runner.ts";
import { type Flags, matchPlain } from "./command-line.ts";
import { countRow, type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `-g --grep -f --fgrep -R --reporter -O --reporter-option --reporter-options -r --require -t --timeout -s
    --slow -u --ui -n --node-option --config --package --extension --file --ignore --exclude --spec --global --globals
    --loader --import --watch-files --watch-ignore`,
  inert: "-V -w --dry-run --list-reporters --list-interfaces",
  filters: "-g --grep -f --fgrep --ignore --exclude",
  variants: "--config",
  stopsEarly: "-b --bail",
  targets: "--spec",
};

const COUNT = /^ {0,2}(\d+) (?:(passing) \(\d+(?:ms|[smh])\)|(pending|failing))$/;
const MEANINGS = { passing: "passed", pending: "skipped", failing: "failed" } as const;

const REPORT: Report = {
  row(text, previous) {
    const [, digits, passing, other] = COUNT.exec(text) ?? [];
    const word = passing ?? other;
    if (!digits || !word) return undefined;
    // "passing" is printed by failing runs too. The blank line above it shows that no `grep` hid the rest.
    return { ...countRow(word, digits, MEANINGS), conclusive: word === "passing" && previous === "" };
  },
  suspect: /^ {2,}\d+\) (.*[^:])$/,
  fatal: /^ ?Exception during run: /,
  empty: /^Error: No test files found(?::|$)/,
};

export const mocha: Runner = {
  name: "mocha",
  kind: "tests",
  languages: ["javascript"],
  programs: ["mocha", "_mocha"],
  match: (argv) => (argv[1] === "init" ? undefined : matchPlain(argv, FLAGS)),
  signature: /^ {0,2}\d+ passing \(\d+(?:ms|[smh])\)$|^ {2}\d+ failing$|^ ?Exception during run: /m,
  failureSamples: ["  1 failing"],
  read(lines) {
    // Below the summary, failures are numbered again under the names of their suites.
    let recap = false;
    const listed = lines.map((text) => {
      if (COUNT.test(text)) recap = text.endsWith("failing");
      return recap && REPORT.suspect?.test(text) ? " " : text;
    });
    return readReport(listed, REPORT);
  },
};
