import { describe, expect, test } from "vitest";
import { rspec } from "../../../src/evidence/runners/ruby/rspec.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["rspec --init", "rspec --dry-run", "rake test", "rails server"])("ignores %s", (command) => {
    expect(rspec.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["rspec spec/ --format progress --profile 5", { targets: [], filters: [] }],
    [
      "rspec spec/a_spec.rb:3 -e adds --fail-fast",
      { targets: ["spec/a_spec.rb:3"], filters: ["-e adds"], stopsEarly: true },
    ],
    ["rake spec", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(rspec.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "2 examples, 1 failure",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["./spec/calc_spec.rb:3"],
        },
      ],
    ],
    [
      "load-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "0 examples, 0 failures, 1 error occurred outside of examples",
          counts: { passed: 0, failed: 1, skipped: 0 },
          failures: ["./spec/calc_spec.rb"],
        },
      ],
    ],
    [
      "none",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "0 examples, 0 failures",
          counts: { passed: 0, failed: 0, skipped: 0 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "3 examples, 0 failures, 1 pending",
          counts: { passed: 2, failed: 0, skipped: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(rspec, capture(`rspec/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -2",
      (lines) => lines.slice(-3),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "rspec ./spec/calc_spec.rb:3 # Calc subtracts",
          failures: ["./spec/calc_spec.rb:3"],
        },
      ],
    ],
    [
      "pass",
      "tail -2",
      (lines) => lines.slice(-3),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "3 examples, 0 failures, 1 pending",
          counts: { passed: 2, failed: 0, skipped: 1 },
        },
      ],
    ],
    [
      "fail",
      "head -4",
      (lines) => lines.slice(0, 4),
      [{ outcome: "failed", basis: "progress", line: "  subtracts (FAILED - 1)" }],
    ],
    ["pass", "head -2", (lines) => lines.slice(0, 2), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(rspec, cut(capture(`rspec/${name}`).lines))).toEqual(expected);
  });

  test.each(["mix-test/fail", "minitest/fail"])("claims nothing in %s", (id) => {
    expect(rspec.read(capture(id).lines)).toEqual([]);
  });
});
