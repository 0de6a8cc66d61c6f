import { describe, expect, it } from "vitest";
import { unittest } from "../../../src/evidence/runners/python/unittest.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("unittest", () => {
  it.each([
    ["manage.py migrate", undefined],
    ["unittest -h", undefined],
    ["unittest", { targets: [], filters: [] }],
    ["unittest discover -s tests -p test_*.py -t .", { targets: ["tests"], filters: [] }],
    ["unittest -vf tests.test_calc -k add", { targets: ["tests.test_calc"], filters: ["-k add"], stopsEarly: true }],
    ["manage.py test --parallel 4 -v 2 --settings app.ci", { targets: [], filters: [] }],
    ["manage.py test shop --tag slow", { targets: ["shop"], filters: ["--tag slow"] }],
  ])("matches %s", (command, expected) => {
    expect(unittest.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "unittest/django-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAILED (failures=1, errors=1)",
          counts: { failed: 2, passed: 1 },
          failures: ["test_calc.CalcTest.test_raises", "test_calc.CalcTest.test_div"],
        },
      ],
    ],
    ["unittest/django-no-tests", [{ outcome: "empty", basis: "summary", line: "OK", counts: { passed: 0 } }]],
    ["unittest/django-pass", [{ outcome: "passed", basis: "summary", line: "OK", counts: { passed: 1 } }]],
    [
      "unittest/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAILED (failures=1, errors=1)",
          counts: { failed: 2, passed: 1 },
          failures: ["test_calc.CalcTest.test_raises", "test_calc.CalcTest.test_div"],
        },
      ],
    ],
    [
      "unittest/import-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAILED (errors=1)",
          counts: { failed: 1, passed: 0 },
          failures: ["unittest.loader._FailedTest.test_calc"],
        },
      ],
    ],
    ["unittest/logs-error", [{ outcome: "passed", basis: "summary", line: "OK", counts: { passed: 2 } }]],
    ["unittest/no-tests", [{ outcome: "empty", basis: "summary", line: "OK", counts: { passed: 0 } }]],
    ["unittest/pass", [{ outcome: "passed", basis: "summary", line: "OK", counts: { passed: 1 } }]],
    [
      "unittest/subtests",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAILED (failures=3)",
          counts: { failed: 3 },
          failures: ["test_calc.CalcTest.test_many"],
        },
      ],
    ],
    [
      "unittest/unexpected-success",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAILED (unexpected successes=1)",
          counts: { failed: 1, passed: 1 },
          failures: ["test_calc.CalcTest.test_known"],
        },
      ],
    ],
    [
      "unittest/verbose",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "OK (skipped=1, expected failures=1)",
          counts: { skipped: 2, passed: 1 },
          passes: ["test_calc.CalcTest.test_add"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(unittest, capture(id).lines)).toEqual(expected);
  });

  it.each([
    ["unittest/pass", "tail 1", [{ outcome: "passed", basis: "summary", line: "OK" }]],
    [
      "unittest/fail",
      "tail 3",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAILED (failures=1, errors=1)",
          counts: { failed: 2, passed: 1 },
        },
      ],
    ],
    [
      "unittest/fail",
      "tail 1",
      [{ outcome: "failed", basis: "summary", line: "FAILED (failures=1, errors=1)", counts: { failed: 2 } }],
    ],
    [
      "unittest/fail",
      "grep ^FAIL:",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "FAIL: test_div (test_calc.CalcTest.test_div)",
          failures: ["test_calc.CalcTest.test_div"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(unittest, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    ["another program's OK", ["checking links", "OK"], []],
    ["bun's summary", ["Ran 3 tests across 1 file. [12.00ms]"], []],
    [
      "Python 3.12 with no tests",
      ["Ran 0 tests in 0.000s", "", "NO TESTS RAN"],
      [{ outcome: "empty", basis: "summary", line: "NO TESTS RAN", counts: { passed: 0 } }],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(unittest, lines)).toEqual(expected);
  });
});
