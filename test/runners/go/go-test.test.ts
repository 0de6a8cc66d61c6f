import { describe, expect, test } from "vitest";
import { goTest } from "../../../src/evidence/runners/go/go-test.ts";
import { capture, readings } from "../../support/captures.ts";

describe("go test", () => {
  const lines = (name) => capture(`go-test/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["go build ./...", undefined],
    ["go test -c ./tax", undefined],
    ["go test -list . ./...", undefined],
    ["go help test", undefined],
    ["go test ./...", { targets: [], filters: [] }],
    ["go test -count 1 -timeout 2m -coverprofile c.out -coverpkg ./tax ./...", { targets: [], filters: [] }],
    ["go test -run . ./...", { targets: [], filters: [] }],
    ["go test", { targets: ["."], filters: [] }],
    ["go test .", { targets: ["."], filters: [] }],
    ["go test ./tax/... -args data.json", { targets: ["./tax/..."], filters: [] }],
    ["go test ./tax --run TestRate -failfast", { targets: ["./tax"], filters: ["-run TestRate"], stopsEarly: true }],
    ["go test -race -tags e2e ./...", { targets: [], filters: [], variants: ["-race", "-tags e2e"] }],
    ["go -C api test -short ./...", { targets: [], filters: ["-short"], directory: "api" }],
  ])("matches %s", (command, invocation) => {
    expect(goTest.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    [
      "all-skipped",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "ok  \texample.com/shop/cart\t0.010s",
          counts: { groups: 1, skipped: 1 },
          passes: ["example.com/shop/cart"],
        },
      ],
    ],
    [
      "cached",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "ok  \texample.com/shop/tax\t(cached)",
          counts: { groups: 2 },
          passes: ["example.com/shop/cart", "example.com/shop/tax"],
        },
      ],
    ],
    [
      "cover",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "ok  \texample.com/shop/tax\t0.013s\tcoverage: [no statements]",
          counts: { groups: 2 },
          passes: ["example.com/shop/cart", "example.com/shop/tax"],
        },
      ],
    ],
    [
      "json-no-match",
      [
        {
          outcome: "empty",
          basis: "progress",
          line: '{"Time":"2026-12-25T03:25:07.329106244Z","Action":"output","Package":"example.com/shop/tax","Output":"ok  \\texample.com/shop/tax\\t0.016s [no tests to run]\\n"}',
          counts: { groups: 0 },
        },
      ],
    ],
    [
      "json-pass",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: '{"Time":"2026-12-25T03:25:06.354636319Z","Action":"output","Package":"example.com/shop/tax","Output":"ok  \\texample.com/shop/tax\\t0.026s\\n"}',
          counts: { groups: 1 },
          passes: ["example.com/shop/tax", "TestRate"],
        },
      ],
    ],
    [
      "no-files",
      [{ outcome: "empty", basis: "progress", line: "?   \texample.com/shop\t[no test files]", counts: { groups: 0 } }],
    ],
    [
      "no-match-verbose",
      [
        {
          outcome: "empty",
          basis: "progress",
          line: "ok  \texample.com/shop/cart\t0.021s [no tests to run]",
          counts: { groups: 0 },
        },
      ],
    ],
    [
      "no-match",
      [
        {
          outcome: "empty",
          basis: "progress",
          line: "ok  \texample.com/shop/tax\t0.011s [no tests to run]",
          counts: { groups: 0 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "ok  \texample.com/shop/tax\t0.012s",
          counts: { groups: 2 },
          passes: ["example.com/shop/cart", "example.com/shop/tax"],
        },
      ],
    ],
    [
      "verbose",
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "ok  \texample.com/shop/tax\t0.011s",
          counts: { groups: 2, skipped: 1 },
          passes: ["example.com/shop/cart", "example.com/shop/tax", "TestAdd", "TestAdd/small", "TestRate"],
        },
      ],
    ],
    [
      "build-failed",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL",
          counts: { groups: 1 },
          failures: ["example.com/shop/tax"],
          passes: ["example.com/shop/cart"],
        },
      ],
    ],
    [
      "fail-local",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "FAIL\texample.com/shop/tax\t0.010s",
          counts: { groups: 0 },
          failures: ["example.com/shop/tax", "TestRate", "TestRate/zero"],
        },
      ],
    ],
    [
      "fail-verbose",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL",
          counts: { groups: 0 },
          failures: ["example.com/shop/tax", "TestRate", "TestRate/zero"],
          passes: ["TestRound"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL",
          counts: { groups: 1 },
          failures: ["example.com/shop/tax", "TestRate", "TestRate/zero"],
          passes: ["example.com/shop/cart"],
        },
      ],
    ],
    [
      "json-build-failed",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: '{"Time":"2026-12-25T03:25:13.423194727Z","Action":"output","Package":"example.com/shop/tax","Output":"FAIL\\texample.com/shop/tax [build failed]\\n"}',
          counts: { groups: 0 },
          failures: ["example.com/shop/tax"],
        },
      ],
    ],
    [
      "json-fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: '{"Time":"2026-12-25T03:25:12.089265733Z","Action":"output","Package":"example.com/shop/tax","Output":"FAIL\\texample.com/shop/tax\\t0.012s\\n"}',
          counts: { groups: 0 },
          failures: ["example.com/shop/tax", "TestRate/zero", "TestRate"],
          passes: ["TestRound"],
        },
      ],
    ],
    [
      "main-fails",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL",
          counts: { groups: 0 },
          failures: ["example.com/shop/tax"],
          passes: ["TestRate"],
        },
      ],
    ],
    [
      "missing-package",
      [{ outcome: "failed", basis: "summary", line: "FAIL", counts: { groups: 0 }, failures: ["./nope"] }],
    ],
    ["no-packages", [{ outcome: "empty", basis: "progress", line: "no packages to test", counts: { groups: 0 } }]],
    [
      "panic",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL",
          counts: { groups: 0 },
          failures: ["example.com/shop/tax", "TestRate"],
        },
      ],
    ],
    [
      "timeout",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL",
          counts: { groups: 0 },
          failures: ["example.com/shop/tax"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(goTest, lines(name))).toEqual(expected);
  });

  test.each([
    [
      "a result quoted in a test's log",
      ["    run_test.go:9: got:", "        --- FAIL: TestInner (0.00s)", "ok  \tshop\t0.100s"],
      [{ outcome: "passed", basis: "progress", line: "ok  \tshop\t0.100s", counts: { groups: 1 }, passes: ["shop"] }],
    ],
    ["TAP and Jest lines", ["ok 1 - adds", "FAIL ./tax.test.js"], []],
    ["a C warning in a test build", ["# shop [shop.test]", "tax.go:4:2: warning: old header"], []],
    [
      "the last line of fail",
      lines("fail").slice(-1),
      [{ outcome: "failed", basis: "summary", line: "FAIL", counts: { groups: 0 } }],
    ],
    [
      "the last line of pass",
      lines("pass").slice(-1),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "ok  \texample.com/shop/tax\t0.012s",
          counts: { groups: 1 },
          passes: ["example.com/shop/tax"],
        },
      ],
    ],
    [
      "the first 3 lines of fail",
      lines("fail").slice(0, 3),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "--- FAIL: TestRate (0.00s)",
          counts: { groups: 1 },
          failures: ["TestRate"],
          passes: ["example.com/shop/cart"],
        },
      ],
    ],
    [
      "the first 4 lines of build-failed",
      lines("build-failed").slice(0, 4),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "# example.com/shop/tax [example.com/shop/tax.test]",
          counts: { groups: 1 },
          passes: ["example.com/shop/cart"],
        },
      ],
    ],
    [
      "the first line of timeout",
      lines("timeout").slice(0, 1),
      [{ outcome: "failed", basis: "progress", line: "panic: test timed out after 1s", counts: { groups: 0 } }],
    ],
    [
      "fail through grep ^(ok|FAIL)",
      lines("fail").filter((line) => /^(ok|FAIL)/.test(line)),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL",
          counts: { groups: 1 },
          failures: ["example.com/shop/tax"],
          passes: ["example.com/shop/cart"],
        },
      ],
    ],
    [
      "verbose through grep ^--- ",
      lines("verbose").filter((line) => /^--- /.test(line)),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "--- PASS: TestRate (0.00s)",
          counts: { groups: 0, skipped: 1 },
          passes: ["TestAdd", "TestRate"],
        },
      ],
    ],
    [
      'json-fail through grep "Action":"fail"',
      lines("json-fail").filter((line) => /"Action":"fail"/.test(line)),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: '{"Time":"2026-12-25T03:25:12.089281216Z","Action":"fail","Package":"example.com/shop/tax","Elapsed":0.03}',
          counts: { groups: 0 },
          failures: ["example.com/shop/tax", "TestRate/zero", "TestRate"],
        },
      ],
    ],
    [
      "a failing run and then a passing one",
      [...lines("fail"), ...lines("pass")],
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "FAIL",
          counts: { groups: 1 },
          failures: ["example.com/shop/tax", "TestRate", "TestRate/zero"],
          passes: ["example.com/shop/cart"],
        },
        {
          outcome: "passed",
          basis: "progress",
          line: "ok  \texample.com/shop/tax\t0.012s",
          counts: { groups: 2 },
          passes: ["example.com/shop/cart", "example.com/shop/tax"],
        },
      ],
    ],
    [
      "a run that has no closing FAIL and then a passing one",
      [...lines("fail-local"), ...lines("verbose")],
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "FAIL\texample.com/shop/tax\t0.010s",
          counts: { groups: 1, skipped: 1 },
          failures: ["example.com/shop/tax", "TestRate", "TestRate/zero"],
          passes: ["example.com/shop/cart", "TestAdd", "TestAdd/small"],
        },
        {
          outcome: "passed",
          basis: "progress",
          line: "ok  \texample.com/shop/tax\t0.011s",
          counts: { groups: 1 },
          passes: ["example.com/shop/tax", "TestRate"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(goTest, output)).toEqual(expected);
  });
});
