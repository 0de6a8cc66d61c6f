import { describe, expect, test } from "vitest";
import { golangciLint } from "../../../src/evidence/runners/go/golangci-lint.ts";
import { capture, readings } from "../../support/captures.ts";

describe("golangci-lint", () => {
  const lines = (name) => capture(`golangci-lint/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["golangci-lint linters", undefined],
    ["golangci-lint run --help", undefined],
    ["golangci-lint run", { targets: [], filters: [] }],
    ["golangci-lint run -c ci.yml --timeout 5m ./...", { targets: [], filters: [] }],
    ["golangci-lint run --fix ./tax/...", { targets: ["./tax/..."], filters: [], rewrites: "fixes" }],
    ["golangci-lint run --new-from-rev main", { targets: [], filters: ["--new-from-rev main"] }],
    ["golangci-lint run --issues-exit-code 0", { targets: [], filters: [], statusIsMeaningless: true }],
  ])("matches %s", (command, invocation) => {
    expect(golangciLint.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["pass", [{ outcome: "passed", basis: "summary", line: "0 issues.", counts: { failed: 0 } }]],
    [
      "bad-config",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'Error: can\'t load config: unsupported version of the configuration: "" See https://golangci-lint.run/docs/product/migration-guide for migration instructions',
        },
      ],
    ],
    [
      "fail",
      [{ outcome: "failed", basis: "summary", line: "1 issues:", counts: { failed: 1 }, failures: ["tax/tax.go"] }],
    ],
    [
      "missing-package",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'level=error msg="[linters_context] typechecking error: stat /project/nope: directory not found"',
        },
      ],
    ],
    [
      "timeout",
      [
        {
          outcome: "unfinished",
          basis: "summary",
          line: 'level=error msg="Running error: context loading failed: failed to load packages: failed to load packages: failed to load with go/packages: context deadline exceeded"',
        },
      ],
    ],
    [
      "type-error",
      [{ outcome: "failed", basis: "summary", line: "1 issues:", counts: { failed: 1 }, failures: ["tax/tax.go"] }],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(golangciLint, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "the last 2 lines of fail",
      lines("fail").slice(-2),
      [{ outcome: "failed", basis: "summary", line: "1 issues:", counts: { failed: 1 } }],
    ],
    [
      "the first line of fail",
      lines("fail").slice(0, 1),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tax/tax.go:5:24: Error return value of `os.Remove` is not checked (errcheck)",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
    [
      "a failing run and then a passing one",
      [...lines("fail"), ...lines("pass")],
      [
        { outcome: "failed", basis: "summary", line: "1 issues:", counts: { failed: 1 }, failures: ["tax/tax.go"] },
        { outcome: "passed", basis: "summary", line: "0 issues.", counts: { failed: 0 } },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(golangciLint, output)).toEqual(expected);
  });
});
