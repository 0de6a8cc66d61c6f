import { type FlagTable, invocationOf } from "../arguments.ts";
import { outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Counts, Invocation, Reading, Runner } from "../runner.ts";
import { scriptArguments } from "./php.ts";

const FILTERS =
  "--filter --exclude-filter --group --exclude-group --testsuite --exclude-testsuite --covers --uses --shard".split(
    " ",
  );
const VALUED = [
  "-c --configuration --bootstrap -d --include-path --cache-directory --order-by --random-order-seed --columns",
  "--log-junit --log-teamcity --log-events-text --testdox-html --testdox-text --test-suffix --printer --repeat",
  "--coverage-clover --coverage-cobertura --coverage-html --coverage-php --coverage-xml --coverage-filter",
  "--processes --min --env",
].flatMap((words) => words.split(" "));
const FLAGS: FlagTable = {
  valued: [...VALUED, ...FILTERS],
  inert:
    "-h --list-tests --list-suites --list-groups --generate-configuration --migrate-configuration --init --watch".split(
      " ",
    ),
  filters: [...FILTERS, "--dirty", "--retry"],
  stopsEarly: ["--stop-on-failure", "--stop-on-error", "--stop-on-defect", "--bail"],
};

const OK = /^OK \((\d+) tests?, (\d+) assertions?\)$/;
const TALLY = /^Tests: (\d+), Assertions: (\d+)[,.]/;
const SECTION = /^There (?:was|were) \d+ (.+):$/;
const LISTED = /^\d+\) ([\w\\]+::\w+)/;
const FATAL = /^(?:PHP )?(?:Fatal|Parse) error: /;

/** The invocation of PHPUnit, or of a tool that takes its flags. */
export function phpunitInvocation(args: readonly string[] | undefined): Invocation | undefined {
  const invocation = args && invocationOf(args, FLAGS);
  return (
    invocation && {
      ...invocation,
      targets: invocation.targets.filter((target) => !/^(?:(?:\.\/)?tests\/?|\.)$/.test(target)),
    }
  );
}

function countsOf(text: string): Counts | undefined {
  const found = OK.exec(text) ?? TALLY.exec(text);
  if (!found) return undefined;
  const count = (label: string) => Number(new RegExp(`, ${label}: (\\d+)`).exec(text)?.[1] ?? 0);
  const failed = count("Failures") + count("Errors");
  const skipped = count("Skipped") + count("Incomplete");
  return { passed: Math.max(0, Number(found[1]) - failed - skipped), failed, skipped, assertions: Number(found[2]) };
}

export function readPhpunit(lines: readonly string[]): Reading[] {
  const log = new RunLog();
  // Risky and skipped tests are listed in the same form as failures.
  let listingFailures = false;
  lines.forEach((text, line) => {
    const counts = countsOf(text);
    const section = SECTION.exec(text)?.[1];
    const name = LISTED.exec(text)?.[1];
    if (counts) log.close(outcomeOfCounts(counts), line, counts);
    else if (section) listingFailures = /^(?:failure|error)s?$/.test(section);
    else if (name && listingFailures) log.failed(line, name);
    else if (text === "FAILURES!" || text === "ERRORS!" || (!log.last && FATAL.test(text))) log.failed(line);
    else if (text === "No tests executed!") log.close("empty", line);
  });
  return log.finish();
}

export const phpunit: Runner = {
  name: "phpunit",
  kind: "tests",
  languages: ["php"],
  programs: ["phpunit", "phpunit.phar", "simple-phpunit", "paratest", "php"],
  match: (argv) => phpunitInvocation(argv[0] === "php" ? scriptArguments(argv, "phpunit") : argv.slice(1)),
  signature: /^(?:OK \(\d{1,9} tests?, \d{1,9} assertions?\)$|Tests: \d{1,9}, Assertions: \d|No tests executed!$)/m,
  failureSamples: ["FAILURES!", "ERRORS!", "Tests: 2, Assertions: 2, Failures: 1.", "Failed asserting that 0 is 1."],
  read: readPhpunit,
};
