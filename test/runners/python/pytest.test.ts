import { describe, expect, it } from "vitest";
import { pytest } from "../../../src/evidence/runners/python/pytest.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("pytest", () => {
  it.each([
    ["pytest --co -q", undefined],
    ["pytest --version", undefined],
    ["pytest", { targets: [], filters: [] }],
    ["pytest .", { targets: [], filters: [] }],
    ["pytest -xvs tests/test_a.py::test_b", { targets: ["tests/test_a.py::test_b"], filters: [], stopsEarly: true }],
    ["pytest -qk 'a and b' -n4 -rA", { targets: [], filters: ["-k a and b"] }],
    ["pytest -n auto --tb short -p no:cacheprovider --durations 5", { targets: [], filters: [] }],
    ["pytest --cov src --cov-report term", { targets: [], filters: [] }],
    ["pytest --cov --cov-report xml", { targets: [], filters: [] }],
    ["pytest --browser firefox --run-slow tests/e2e", { targets: ["tests/e2e"], filters: [] }],
    ["pytest --verbose pkg", { targets: ["pkg"], filters: [] }],
    ["pytest -m ''", { targets: [], filters: [] }],
    [
      "pytest --lf --ignore tests/slow --maxfail=2",
      { targets: [], filters: ["--lf", "--ignore tests/slow"], stopsEarly: true },
    ],
  ])("matches %s", (command, expected) => {
    expect(pytest.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "pytest/all-deselected",
      [{ outcome: "empty", basis: "summary", line: "2 deselected in 0.01s", counts: { deselected: 2 } }],
    ],
    [
      "pytest/all-skipped",
      [{ outcome: "empty", basis: "summary", line: "2 skipped in 0.01s", counts: { skipped: 2 } }],
    ],
    ["pytest/collect-only", []],
    [
      "pytest/collection-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 error in 0.15s",
          counts: { failed: 1 },
          failures: ["tests/test_calc.py"],
        },
      ],
    ],
    [
      "pytest/conftest-error",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "ImportError while loading conftest '/project/tests/conftest.py'.",
        },
      ],
    ],
    [
      "pytest/coverage-floor",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL Required test coverage of 90% not reached. Total coverage: 50.00%",
          counts: { passed: 2 },
        },
      ],
    ],
    [
      "pytest/coverage-reached",
      [{ outcome: "passed", basis: "summary", line: "2 passed in 0.03s", counts: { passed: 2 } }],
    ],
    [
      "pytest/deselected",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "1 passed, 1 deselected in 0.02s",
          counts: { passed: 1, deselected: 1 },
        },
      ],
    ],
    [
      "pytest/dots-only-fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "..F                                                                      [100%]",
          counts: { passed: 2, failed: 1 },
          failures: ["tests/test_calc.py::test_div"],
        },
      ],
    ],
    [
      "pytest/dots-only",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "..                                                                       [100%]",
          counts: { passed: 2 },
        },
      ],
    ],
    [
      "pytest/exit-first",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "1 failed, 2 passed in 0.01s",
          counts: { failed: 1, passed: 2 },
          failures: ["tests/test_calc.py::test_div"],
        },
      ],
    ],
    [
      "pytest/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "========================= 1 failed, 2 passed in 0.06s ==========================",
          counts: { failed: 1, passed: 2 },
          failures: ["tests/test_calc.py::test_div"],
        },
      ],
    ],
    [
      "pytest/fixture-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "2 passed, 1 error in 0.02s",
          counts: { passed: 2, failed: 1 },
          failures: ["tests/test_calc.py::test_db"],
        },
      ],
    ],
    [
      "pytest/interrupted",
      [
        {
          outcome: "unfinished",
          basis: "summary",
          line: "!!!!!!!!!!!!!!!!!!!!!!!!!!!!!! KeyboardInterrupt !!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!",
          counts: { passed: 2 },
        },
      ],
    ],
    [
      "pytest/logs-error",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "========================= 1 passed, 1 warning in 0.01s =========================",
          counts: { passed: 1, warnings: 1 },
        },
      ],
    ],
    [
      "pytest/missing-file",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "============================ no tests ran in 0.01s =============================",
          counts: {},
        },
      ],
    ],
    ["pytest/nested", [{ outcome: "passed", basis: "summary", line: "1 passed in 0.38s", counts: { passed: 1 } }]],
    [
      "pytest/no-tests",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "============================ no tests ran in 0.01s =============================",
          counts: {},
        },
      ],
    ],
    [
      "pytest/pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "============================== 2 passed in 0.02s ===============================",
          counts: { passed: 2 },
        },
      ],
    ],
    ["pytest/quiet", [{ outcome: "passed", basis: "summary", line: "2 passed in 0.01s", counts: { passed: 2 } }]],
    [
      "pytest/rerun",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "========================== 1 passed, 1 rerun in 0.03s ==========================",
          counts: { passed: 1 },
          passes: ["tests/test_calc.py::test_flaky"],
        },
      ],
    ],
    [
      "pytest/subtests",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "2 failed, 2 subtests passed in 0.01s",
          counts: { failed: 2 },
          failures: ["tests/test_calc.py::test_many"],
        },
      ],
    ],
    [
      "pytest/usage-error",
      [{ outcome: "empty", basis: "summary", line: "pytest: error: unrecognized arguments: --nope" }],
    ],
    [
      "pytest/verbose-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "========================= 1 failed, 2 passed in 0.05s ==========================",
          counts: { failed: 1, passed: 2 },
          failures: ["tests/test_calc.py::test_parse[a - b]"],
          passes: ["tests/test_calc.py::test_add", "tests/test_calc.py::test_sub"],
        },
      ],
    ],
    [
      "pytest/verbose-uncaptured",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "============================== 3 passed in 0.02s ===============================",
          counts: { passed: 3 },
          passes: ["tests/test_calc.py::test_add", "tests/test_calc.py::test_sub"],
        },
      ],
    ],
    [
      "pytest/verbose",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "============== 3 passed, 1 skipped, 1 xfailed, 1 xpassed in 0.04s ==============",
          counts: { passed: 3, skipped: 3 },
          passes: [
            "tests/test_calc.py::test_add",
            "tests/test_calc.py::test_sub",
            "tests/test_calc.py::test_parse[a - b]",
          ],
        },
      ],
    ],
    [
      "pytest/xdist-dots",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "..                                                                       [100%]",
          counts: { passed: 2 },
        },
      ],
    ],
    [
      "pytest/xdist",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "========================= 1 failed, 2 passed in 1.17s ==========================",
          counts: { failed: 1, passed: 2 },
          failures: ["tests/test_calc.py::test_div"],
          passes: ["tests/test_calc.py::test_add", "tests/test_calc.py::test_sub"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(pytest, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "pytest/pass",
      "tail 1",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "============================== 2 passed in 0.02s ===============================",
          counts: { passed: 2 },
        },
      ],
    ],
    [
      "pytest/fail",
      "tail 3",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "========================= 1 failed, 2 passed in 0.06s ==========================",
          counts: { failed: 1, passed: 2 },
          failures: ["tests/test_calc.py::test_div"],
        },
      ],
    ],
    [
      "pytest/fail",
      "head 7",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tests/test_calc.py ..F                                                   [100%]",
          counts: { passed: 2, failed: 1 },
        },
      ],
    ],
    [
      "pytest/fail",
      "grep FAILED",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "FAILED tests/test_calc.py::test_div - assert (1 / 2) == 0",
          failures: ["tests/test_calc.py::test_div"],
        },
      ],
    ],
    ["pytest/verbose", "head 9", []],
    [
      "pytest/verbose",
      "grep test_add",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "tests/test_calc.py::test_add PASSED                                      [ 16%]",
          passes: ["tests/test_calc.py::test_add"],
        },
      ],
    ],
    [
      "pytest/coverage-floor",
      "tail 2",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL Required test coverage of 90% not reached. Total coverage: 50.00%",
          counts: { passed: 2 },
        },
      ],
    ],
    [
      "pytest/xdist",
      "grep %",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "[ 66%] FAILED tests/test_calc.py::test_div",
          failures: ["tests/test_calc.py::test_div"],
          passes: ["tests/test_calc.py::test_add", "tests/test_calc.py::test_sub"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(pytest, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    ["a test's own log lines", ["ERROR client.py - timed out", "FAILED to connect"], []],
    ["other runners' summaries", ["  3 passed (1.2s)", "test result: ok. 3 passed; 0 failed; finished in 0.01s"], []],
    ["dots that stop early", ["........ [ 40%]"], []],
    [
      "a total that rounds up to the coverage floor",
      ["FAIL Required test coverage of 99% not reached. Total coverage: 98.82%", "5 passed in 1.00s"],
      [{ outcome: "passed", basis: "summary", line: "5 passed in 1.00s", counts: { passed: 5 } }],
    ],
    [
      "two runs, old and slow",
      ["=== 1 failed, 2 passed in 0.12 seconds ===", "3 passed in 75.10s (0:01:15)"],
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "=== 1 failed, 2 passed in 0.12 seconds ===",
          counts: { failed: 1, passed: 2 },
        },
        { outcome: "passed", basis: "summary", line: "3 passed in 75.10s (0:01:15)", counts: { passed: 3 } },
      ],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(pytest, lines)).toEqual(expected);
  });
});
