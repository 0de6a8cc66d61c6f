import { describe, expect, it } from "vitest";
import { ghPrChecks } from "../../../src/evidence/runners/github/pr-checks.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("gh pr checks", () => {
  it.each([
    ["gh pr view 12", undefined],
    ["gh pr create --title checks", undefined],
    ["gh pr checks --web", undefined],
    ["gh api repos/acme/app/pulls", undefined],
    ["gh pr checks", { targets: [], filters: [] }],
    ["gh pr checks 12 --watch --interval 30 -R acme/app", { targets: ["12"], filters: [] }],
    [
      "gh pr checks parser --required --json name,state",
      { targets: ["parser"], filters: ["--required"], statusIsMeaningless: true },
    ],
    ["gh pr view 12 --json state,statusCheckRollup", { targets: ["12"], filters: [], statusIsMeaningless: true }],
    [
      "gh api repos/acme/app/commits/abc123/check-runs --jq .check_runs",
      { targets: ["abc123"], filters: [], statusIsMeaningless: true },
    ],
  ])("matches %s", (command, expected) => {
    expect(ghPrChecks.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "gh-pr-checks/api",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: expect.stringContaining('{"total_count":2,"check_runs":[{"id":900'),
          counts: { passed: 1, failed: 1 },
          failures: ["test (linux)"],
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-pr-checks/cancelled",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "test (linux)\tfail\t1m5s\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 1, failed: 1 },
          failures: ["test (linux)"],
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-pr-checks/fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "test (linux)\tfail\t1m5s\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 1, failed: 1 },
          failures: ["test (linux)"],
          passes: ["lint"],
        },
      ],
    ],
    ["gh-pr-checks/jq", [{ outcome: "passed", basis: "progress", line: "test (linux): SUCCESS" }]],
    [
      "gh-pr-checks/json",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: expect.stringContaining('[{"bucket":"pass","name":"lint","state":'),
          counts: { passed: 1, failed: 1 },
          failures: ["test (linux)"],
          passes: ["lint"],
        },
      ],
    ],
    ["gh-pr-checks/none", [{ outcome: "empty", basis: "summary", line: "no checks reported on the 'parser' branch" }]],
    [
      "gh-pr-checks/pass",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "test (linux)\tpass\t1m5s\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 2, failed: 0, skipped: 2 },
          passes: ["lint", "test (linux)"],
        },
      ],
    ],
    [
      "gh-pr-checks/pending",
      [
        {
          outcome: "unfinished",
          basis: "progress",
          line: "test (linux)\tpending\t0\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 1, failed: 0 },
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-pr-checks/rollup-pending",
      [
        {
          outcome: "unfinished",
          basis: "progress",
          line: expect.stringContaining('{"statusCheckRollup":[{"__typename":"Che'),
          counts: { passed: 1, failed: 0 },
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-pr-checks/rollup",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: expect.stringContaining('{"state":"OPEN","statusCheckRollup":[{"_'),
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["lint", "test (linux)"],
        },
      ],
    ],
    [
      "gh-pr-checks/watch-fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "test (linux)\tfail\t1m5s\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 1, failed: 1 },
          failures: ["test (linux)"],
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-pr-checks/watch",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "test (linux)\tpass\t1m5s\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["lint", "test (linux)"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(ghPrChecks, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "gh-pr-checks/fail",
      "tail 1",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "lint\tpass\t1m5s\thttps://github.com/acme/app/actions/runs/4200/job/9001",
          counts: { passed: 1, failed: 0 },
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-pr-checks/watch",
      "tail 5",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "test (linux)\tpass\t1m5s\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["lint", "test (linux)"],
        },
      ],
    ],
    [
      "gh-pr-checks/watch",
      "head 4",
      [
        {
          outcome: "unfinished",
          basis: "progress",
          line: "test (linux)\tpending\t0\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 1, failed: 0 },
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-pr-checks/fail",
      "grep fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "test (linux)\tfail\t1m5s\thttps://github.com/acme/app/actions/runs/4200/job/9002",
          counts: { passed: 0, failed: 1 },
          failures: ["test (linux)"],
        },
      ],
    ],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(ghPrChecks, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    [
      "a commit subject nearby",
      ["3f2a9c1 Explain the failure", "lint success"],
      [{ outcome: "passed", basis: "progress", line: "lint success" }],
    ],
    [
      "a check whose name holds a state",
      ["report failure: SUCCESS", "notify-failure"],
      [{ outcome: "passed", basis: "progress", line: "report failure: SUCCESS" }],
    ],
    [
      "a tally of no failures",
      ["success: 4", "failure: 0"],
      [{ outcome: "passed", basis: "progress", line: "success: 4" }],
    ],
    [
      "a check with no conclusion yet",
      ["lint: SUCCESS", "test:"],
      [{ outcome: "unfinished", basis: "progress", line: "test:" }],
    ],
    ["cut JSON with passes only", ['[{"name":"lint","state":"SUCCESS"},{"name":"test","sta'], []],
    [
      "cut JSON with a failure",
      ['[{"name":"lint","state":"FAILURE"},{"name":"test","sta'],
      [
        {
          outcome: "failed",
          basis: "progress",
          line: '[{"name":"lint","state":"FAILURE"},{"name":"test","sta',
          counts: { passed: 0, failed: 1 },
          failures: ["lint"],
        },
      ],
    ],
    [
      "indented JSON",
      ["[", "  {", '    "name": "lint",', '    "state": "SUCCESS"', "  }", "]"],
      [{ outcome: "passed", basis: "progress", line: "  {", counts: { passed: 1, failed: 0 }, passes: ["lint"] }],
    ],
    [
      "a terminal's headline",
      ["Some checks are still pending", "All checks were successful"],
      [{ outcome: "passed", basis: "summary", line: "All checks were successful" }],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(ghPrChecks, lines)).toEqual(expected);
  });
});
