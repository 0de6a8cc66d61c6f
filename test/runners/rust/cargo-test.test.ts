import { describe, expect, test } from "vitest";
import { cargoTest } from "../../../src/evidence/runners/rust/cargo-test.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each([
    "cargo build",
    "cargo test --no-run",
    "cargo test -- --list",
    "cargo test --help",
    "cargo run -- test",
    "cargo nextest run",
  ])("ignores %s", (command) => {
    expect(cargoTest.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["cargo test --workspace --no-fail-fast", { targets: [], filters: [] }],
    ["cargo --color never t -j 2 -- --test-threads 1", { targets: [], filters: [], stopsEarly: true }],
    ["cargo test -p core --lib parse", { targets: ["core"], filters: ["parse", "--lib"], stopsEarly: true }],
    [
      "cargo test --test api -- --skip slow --exact adds",
      { targets: [], filters: ["adds", "--test api", "--skip slow"], stopsEarly: true },
    ],
    ["cargo test --lib --tests", { targets: [], filters: [], stopsEarly: true }],
    [
      "cargo test --release --features a --manifest-path core/Cargo.toml",
      { targets: [], filters: [], variants: ["--release", "--features a"], directory: "core", stopsEarly: true },
    ],
  ])("understands %s", (command, invocation) => {
    expect(cargoTest.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "abort",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
        {
          outcome: "failed",
          basis: "summary",
          line: "error: test failed, to rerun pass `--test api`",
          passes: ["adds"],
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
      "doctest-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.20s",
          counts: { passed: 0, failed: 1, skipped: 0, deselected: 0 },
          failures: ["src/lib.rs - one (line 4)"],
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
        {
          outcome: "failed",
          basis: "summary",
          line: "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 1, failed: 1, skipped: 0, deselected: 0 },
          failures: ["subtracts"],
          passes: ["adds"],
        },
      ],
    ],
    [
      "filtered-out",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 3 },
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
        {
          outcome: "passed",
          basis: "summary",
          line: "test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 2, failed: 0, skipped: 1, deselected: 0 },
          passes: ["logs", "adds"],
        },
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
      ],
    ],
    [
      "quiet-fail",
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
        {
          outcome: "failed",
          basis: "summary",
          line: "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 1, failed: 1, skipped: 0, deselected: 0 },
          failures: ["subtracts"],
        },
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
      ],
    ],
    [
      "quiet",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 2, failed: 0, skipped: 1, deselected: 0 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(cargoTest, capture(`cargo-test/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "pass",
      "tail -3",
      (lines) => lines.slice(-4),
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
      ],
    ],
    [
      "pass",
      "head -13",
      (lines) => lines.slice(0, 13),
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
        { outcome: "passed", basis: "progress", line: "test logs ... ok", passes: ["logs"] },
      ],
    ],
    [
      "fail",
      "grep '^test result'",
      (lines) => lines.filter((line) => line.startsWith("test result")),
      [
        {
          outcome: "empty",
          basis: "summary",
          line: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 0, failed: 0, skipped: 0, deselected: 0 },
        },
        {
          outcome: "failed",
          basis: "summary",
          line: "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 1, failed: 1, skipped: 0, deselected: 0 },
        },
      ],
    ],
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [{ outcome: "failed", basis: "summary", line: "error: test failed, to rerun pass `--test api`" }],
    ],
    [
      "fail",
      "tail -7",
      (lines) => lines.slice(-8),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
          counts: { passed: 1, failed: 1, skipped: 0, deselected: 0 },
          failures: ["subtracts"],
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(cargoTest, cut(capture(`cargo-test/${name}`).lines))).toEqual(expected);
  });

  test.each(["cargo-nextest/fail"])("claims nothing in %s", (id) => {
    expect(cargoTest.read(capture(id).lines)).toEqual([]);
  });
});
