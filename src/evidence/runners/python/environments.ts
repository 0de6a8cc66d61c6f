import { splitArguments } from "../arguments.ts";
import type { Invocation, Reading } from "../runner.ts";
import { attachValues, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { named } from "./problems.ts";
import { pytest } from "./pytest.ts";

const OTHER_WORK =
  /(?:^|[-_.])(?:lint\w*|style|format\w*|fmt|fix|typ(?:e|es|ing|echeck)|mypy|pyright|ruff|flake8|pylint|pep8|black|isort|bandit|safety|docs?|pre[-_]?commit|build|pkg|package|release|publish|clean|dev)(?:$|[-_.(])/;
const WHOLE_SUITE = /^(?:ALL|tests?|pytest|(?:tests?-)?(?:py|pypy)?[\d.]*)$/;

/** tox environments and nox sessions run anything. One named for other work says nothing about tests. */
export function runsTests(name: string): boolean {
  return /test/.test(name) || !OTHER_WORK.test(name);
}

/** The invocation of tox or nox, given the environments that it names. */
export function environmentInvocation(
  argv: readonly string[],
  table: PythonFlags,
  selectors: readonly string[],
  namesIn: (positionals: string[]) => string[] | undefined,
): Invocation | undefined {
  const split = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const args = argv.slice(1, split);
  const own = pythonInvocation(args, table);
  // By convention, what follows `--` goes to pytest.
  const forwarded = pytest.match(["pytest", ...argv.slice(split + 1)]);
  const parsed = splitArguments(attachValues(args, table));
  const more = namesIn(parsed.positionals);
  if (!own || !forwarded || !more) return undefined;
  const names = [...selectors.flatMap((flag) => parsed.flags.get(flag) ?? []), ...more].flatMap((list) =>
    list.split(","),
  );
  const tests = names.filter(runsTests);
  if (names.length && !tests.length) return undefined;
  const chosen = tests.some((name) => WHOLE_SUITE.test(name)) ? [] : tests.map((name) => `${selectors[0]} ${name}`);
  return { ...own, ...forwarded, filters: [...chosen, ...own.filters, ...forwarded.filters] };
}

export interface EnvironmentResult {
  name: string;
  outcome: Reading["outcome"];
  line: number;
}

/** One reading for the environments that run tests. The last word on each one counts. */
export function readEnvironments(results: readonly EnvironmentResult[], basis: Reading["basis"]): Reading | undefined {
  const tests = [...new Map(results.map((result) => [result.name, result])).values()].filter(({ name }) =>
    runsTests(name),
  );
  const having = (outcome: Reading["outcome"]) => tests.filter((result) => result.outcome === outcome);
  const decisive = having("failed")[0] ?? having("unfinished")[0] ?? having("passed").at(-1) ?? tests.at(-1);
  if (!decisive) return undefined;
  const names = (outcome: Reading["outcome"]) => having(outcome).map(({ name }) => name);
  return { outcome: decisive.outcome, basis, line: decisive.line, ...named(names("failed"), names("passed")) };
}
