import { describe, expect, test } from "vitest";
import { minitest } from "../../../src/evidence/runners/ruby/minitest.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each([
    "rails server",
    "rails generate model test",
    "rails db:migrate -e test",
    "rake test:prepare",
    "rake -T test",
    "ruby script.rb",
    "ruby -c test/a_test.rb",
  ])("ignores %s", (command) => {
    expect(minitest.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["rails test", { targets: [], filters: [] }],
    ["rails db:test:prepare test", { targets: [], filters: [] }],
    ["rails test:system", { targets: [], filters: ["test:system"] }],
    ["rails t test/models -n /adds/", { targets: ["test/models"], filters: ["-n /adds/"] }],
    ["rake test TEST=test/a_test.rb", { targets: ["test/a_test.rb"], filters: [] }],
    ["ruby -I test test/a_test.rb", { targets: ["test/a_test.rb"], filters: [] }],
    ["ruby bin/rails test", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(minitest.match(command.split(" "))).toEqual(invocation);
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
          line: "3 runs, 2 assertions, 1 failures, 1 errors, 0 skips",
          counts: { passed: 1, failed: 2, skipped: 0, assertions: 2 },
          failures: ["CalcTest#test_raises", "CalcTest#test_subtracts"],
        },
      ],
    ],
    [
      "load-error",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "<internal:/usr/lib/ruby/vendor_ruby/rubygems/core_ext/kernel_require.rb>:85:in `require': cannot load such file -- missing (LoadError)",
        },
      ],
    ],
    [
      "none",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "0 runs, 0 assertions, 0 failures, 0 errors, 0 skips",
          counts: { passed: 0, failed: 0, skipped: 0, assertions: 0 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "2 runs, 1 assertions, 0 failures, 0 errors, 1 skips",
          counts: { passed: 1, failed: 0, skipped: 1, assertions: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(minitest, capture(`minitest/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "3 runs, 2 assertions, 1 failures, 1 errors, 0 skips",
          counts: { passed: 1, failed: 2, skipped: 0, assertions: 2 },
        },
      ],
    ],
    [
      "fail",
      "head -10",
      (lines) => lines.slice(0, 10),
      [{ outcome: "failed", basis: "progress", line: "CalcTest#test_raises:", failures: ["CalcTest#test_raises"] }],
    ],
    ["pass", "head -5", (lines) => lines.slice(0, 5), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(minitest, cut(capture(`minitest/${name}`).lines))).toEqual(expected);
  });

  test.each(["rspec/fail", "mix-test/fail"])("claims nothing in %s", (id) => {
    expect(minitest.read(capture(id).lines)).toEqual([]);
  });
});
