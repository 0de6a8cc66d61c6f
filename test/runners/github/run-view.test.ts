import { describe, expect, it } from "vitest";
import { ghRun } from "../../../src/evidence/runners/github/run-view.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("gh run", () => {
  it.each([
    ["gh run view 4200 --log-failed", undefined],
    ["gh run rerun 4200", undefined],
    ["gh run view 4200 --json url", undefined],
    ["gh run view 4200 --exit-status", { targets: ["4200"], filters: [], statusIsMeaningless: true }],
    ["gh run view --job 9001", { targets: [], filters: ["--job 9001"], statusIsMeaningless: true }],
    ["gh run watch 4200 -i 10", { targets: ["4200"], filters: [], statusIsMeaningless: true }],
    ["gh run watch 4200 --exit-status", { targets: ["4200"], filters: [] }],
  ])("matches %s", (command, expected) => {
    expect(ghRun.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "gh-run-view/cancelled",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "X parser CI · 4200",
          counts: { passed: 1, failed: 1 },
          passes: ["lint"],
          failures: ["test (linux)"],
        },
      ],
    ],
    [
      "gh-run-view/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "X parser CI · 4200",
          counts: { passed: 1, failed: 1 },
          passes: ["lint"],
          failures: ["test (linux)"],
        },
      ],
    ],
    ["gh-run-view/jq", [{ outcome: "failed", basis: "summary", line: "completed failure" }]],
    [
      "gh-run-view/json-jobs",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: expect.stringContaining('{"jobs":[{"completedAt":"2025-03-01T10:0'),
          counts: { passed: 1, failed: 1 },
          failures: ["test (linux)"],
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-run-view/json",
      [{ outcome: "passed", basis: "summary", line: '{"conclusion":"success","status":"completed"}' }],
    ],
    [
      "gh-run-view/pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "✓ parser CI · 4200",
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["lint", "test (linux)"],
        },
      ],
    ],
    [
      "gh-run-view/pending",
      [
        {
          outcome: "unfinished",
          basis: "summary",
          line: "* parser CI · 4200",
          counts: { passed: 1, failed: 0 },
          passes: ["lint"],
        },
      ],
    ],
    [
      "gh-run-watch/already-done",
      [{ outcome: "failed", basis: "summary", line: "Run CI (4200) has already completed with 'failure'" }],
    ],
    [
      "gh-run-watch/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "X parser CI · 4200",
          counts: { passed: 1, failed: 1 },
          passes: ["lint"],
          failures: ["test (linux)"],
        },
      ],
    ],
    [
      "gh-run-watch/pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "✓ parser CI · 4200",
          counts: { passed: 2, failed: 0, skipped: 1 },
          passes: ["lint", "test (linux)"],
        },
      ],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(ghRun, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "gh-run-view/fail",
      "tail 3",
      [{ outcome: "failed", basis: "summary", line: "To see what failed, try: gh run view 4200 --log-failed" }],
    ],
    ["gh-run-view/pass", "head 2", [{ outcome: "passed", basis: "summary", line: "✓ parser CI · 4200" }]],
    [
      "gh-run-view/pass",
      "tail 5",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "✓ test (linux) in 1m5s (ID 9002)",
          counts: { passed: 1, failed: 0, skipped: 1 },
          passes: ["test (linux)"],
        },
      ],
    ],
    [
      "gh-run-watch/fail",
      "tail 3",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "X test (linux) in 1m5s (ID 9002)",
          counts: { passed: 0, failed: 1 },
          failures: ["test (linux)"],
        },
      ],
    ],
    ["gh-run-watch/pass", "head 6", [{ outcome: "unfinished", basis: "summary", line: "* parser CI · 4200" }]],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(ghRun, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([
    [
      "a polled run",
      ["in_progress", "in_progress", "completed success"],
      [{ outcome: "passed", basis: "summary", line: "completed success" }],
    ],
    [
      "a run still going",
      ["status=in_progress conclusion=", "  lint: success", "  test:"],
      [{ outcome: "unfinished", basis: "progress", line: "status=in_progress conclusion=" }],
    ],
    [
      "a run's conclusion before cut jobs",
      ['{"conclusion":"success","jobs":[{"conclusion":"succ'],
      [{ outcome: "passed", basis: "summary", line: '{"conclusion":"success","jobs":[{"conclusion":"succ' }],
    ],
    [
      "one document for each job",
      ['{"conclusion":"failure","name":"test"}', '{"conclusion":"success","name":"lint"}'],
      [
        {
          outcome: "failed",
          basis: "progress",
          line: '{"conclusion":"failure","name":"test"}',
          counts: { passed: 1, failed: 1 },
          failures: ["test"],
          passes: ["lint"],
        },
      ],
    ],
    [
      "a cancelled run",
      ["X main CI · 4200", "X The run was canceled by @someone."],
      [{ outcome: "unfinished", basis: "summary", line: "X The run was canceled by @someone." }],
    ],
  ])("reads %s", (_title, lines, expected) => {
    expect(readings(ghRun, lines)).toEqual(expected);
  });
});
