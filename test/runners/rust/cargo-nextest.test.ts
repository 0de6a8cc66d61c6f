import { describe, expect, test } from "vitest";
import { cargoNextest } from "../../../src/evidence/runners/rust/cargo-nextest.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["cargo nextest list", "cargo test", "cargo nextest run --no-run"])("ignores %s", (command) => {
    expect(cargoNextest.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["cargo nextest run --workspace --retries 2 -P ci", { targets: [], filters: [], stopsEarly: true }],
    ["cargo nextest run -p core -E test(adds) --no-fail-fast", { targets: ["core"], filters: ["-E test(adds)"] }],
  ])("understands %s", (command, invocation) => {
    expect(cargoNextest.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "abort",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "     Summary [   0.022s] 2 tests run: 1 passed, 1 failed, 0 skipped",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["calc::api crashes"],
          passes: ["calc::api adds"],
        },
      ],
    ],
    [
      "compile-error",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'error: could not compile `calc` (test "api") due to 1 previous error',
          failures: ["tests/api.rs"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "     Summary [   0.020s] 2 tests run: 1 passed, 1 failed, 0 skipped",
          counts: { passed: 1, failed: 1, skipped: 0 },
          failures: ["calc::api subtracts"],
          passes: ["calc::api adds"],
        },
      ],
    ],
    [
      "filtered-out",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "     Summary [   0.000s] 0 tests run: 0 passed, 3 skipped",
          counts: { passed: 0, skipped: 3 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "     Summary [   0.018s] 2 tests run: 2 passed, 1 skipped",
          counts: { passed: 2, skipped: 1 },
          passes: ["calc::api adds", "calc::api logs"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(cargoNextest, capture(`cargo-nextest/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -2",
      (lines) => lines.slice(-3),
      [{ outcome: "failed", basis: "summary", line: "error: test run failed", failures: ["calc::api subtracts"] }],
    ],
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [{ outcome: "failed", basis: "summary", line: "error: test run failed" }],
    ],
    [
      "pass",
      "grep 'PASS'",
      (lines) => lines.filter((line) => line.includes("PASS")),
      [
        {
          outcome: "passed",
          basis: "progress",
          line: "        PASS [   0.018s] (2/2) calc::api logs",
          passes: ["calc::api adds", "calc::api logs"],
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(cargoNextest, cut(capture(`cargo-nextest/${name}`).lines))).toEqual(expected);
  });

  test.each(["cargo-test/fail"])("claims nothing in %s", (id) => {
    expect(cargoNextest.read(capture(id).lines)).toEqual([]);
  });
});
