import { describe, expect, test } from "vitest";
import { cargoBuild } from "../../../src/evidence/runners/rust/cargo-build.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["cargo check", "cargo test", "cargo run"])("ignores %s", (command) => {
    expect(cargoBuild.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["cargo build --workspace", { targets: [], filters: [] }],
    ["cargo b --release --bin calc", { targets: [], filters: [], variants: ["--release"] }],
    ["cargo test --no-run", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(cargoBuild.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "build-script",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "error: failed to run custom build command for `calc v0.1.0 (/project)`",
        },
      ],
    ],
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "error: could not compile `calc` (lib) due to 1 previous error",
          failures: ["src/lib.rs"],
        },
      ],
    ],
    [
      "pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.84s",
        },
      ],
    ],
    ["quiet", []],
    [
      "release",
      [{ outcome: "passed", basis: "summary", line: "    Finished `release` profile [optimized] target(s) in 0.11s" }],
    ],
    [
      "warnings",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.07s",
          counts: { warnings: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(cargoBuild, capture(`cargo-build/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -1",
      (lines) => lines.slice(-2),
      [{ outcome: "failed", basis: "summary", line: "error: could not compile `calc` (lib) due to 1 previous error" }],
    ],
    [
      "fail",
      "grep '^error'",
      (lines) => lines.filter((line) => line.startsWith("error")),
      [{ outcome: "failed", basis: "summary", line: "error: could not compile `calc` (lib) due to 1 previous error" }],
    ],
    ["warnings", "head -4", (lines) => lines.slice(0, 4), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(cargoBuild, cut(capture(`cargo-build/${name}`).lines))).toEqual(expected);
  });

  test.each(["cargo-clippy/denied"])("claims nothing in %s", (id) => {
    expect(cargoBuild.read(capture(id).lines)).toEqual([]);
  });
});
