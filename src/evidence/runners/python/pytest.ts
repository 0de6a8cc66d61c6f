import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";
import { readPytest } from "./pytest-output.ts";

const FLAGS: PythonFlags = {
  // Other long flags with values are covered by `switches`; these may be given something that looks like a test.
  valued: flags(`-k -m -n -p -c -o -W -r --deselect --ignore --ignore-glob --rootdir --confcutdir --config-file
    --basetemp --cov --cov-config --cov-report --junitxml --junit-xml --html --log-file --doctest-glob --envfile
    --alluredir --output --rsyncdir --json-report-file --report-log --durations-path`),
  switches:
    /^--(?:no-|disable-|strict|doctest-modules|verbose|quiet|exitfirst|showlocals|full-trace|pyargs|lf|ff|nf|sw|last-failed$|failed-first|new-first|stepwise|cache-clear|cov-branch|cov-append|runxfail|reuse-db|create-db|headed)/,
  inert: flags(`-V --collect-only --collectonly --co --fixtures --funcargs --fixtures-per-test --markers --setup-only
    --setup-plan --cache-show -f --looponfail`),
  filters: flags(`-k -m --lf --last-failed --sw --stepwise --deselect --ignore --ignore-glob --testmon --picked --group
    --shard-id`),
  stopsEarly: flags("-x --exitfirst --maxfail --sw --stepwise"),
};

export const pytest: Runner = {
  name: "pytest",
  kind: "tests",
  aliases: ["py.test"],
  languages: ["python"],
  programs: ["pytest", "py.test"],
  match(argv) {
    const invocation = pythonInvocation(argv.slice(1), FLAGS);
    // An empty expression lifts the project's default selection, so it narrows nothing.
    return invocation && { ...invocation, filters: invocation.filters.filter((filter) => !/^-[km] $/.test(filter)) };
  },
  signature:
    /^(?:={1,200} )?(?:no tests ran|\d{1,9} (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?)(?:, \d{1,9} [a-z ]{1,20}){0,12}) in \d{1,9}\.\d\d ?s|^={1,200} test session starts =|^(?:FAILED|ERROR) [^\s:]{1,300}\.py::|^[^\s:]{1,300}\.py::\S{1,300} (?:PASSED|FAILED)|^[.sxXFE]{1,300} {1,300}\[100%\]$|^ImportError while loading conftest /m,
  read: readPytest,
  failureSamples: [
    "FAILED tests/test_a.py::test_b - AssertionError",
    "========================= 1 failed, 2 passed in 0.10s ==========================",
  ],
};
