import { describe, expect, test } from "vitest";
import { cargoClippy } from "../../../src/evidence/runners/rust/cargo-clippy.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["cargo check", "cargo clippy --explain needless_return", "cargo clippy -- --help"])(
    "ignores %s",
    (command) => {
      expect(cargoClippy.match(command.split(" "))).toBeUndefined();
    },
  );

  test.each([
    ["cargo clippy --all-targets -- -D warnings", { targets: [], filters: [], variants: ["-D warnings"] }],
    ["cargo clippy -p core --fix --allow-dirty", { targets: ["core"], filters: [], rewrites: "fixes" }],
  ])("understands %s", (command, invocation) => {
    expect(cargoClippy.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "denied",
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
          line: "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.27s",
        },
      ],
    ],
    [
      "short",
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
      "warnings",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.10s",
          counts: { warnings: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(cargoClippy, capture(`cargo-clippy/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "denied",
      "tail -3",
      (lines) => lines.slice(-4),
      [{ outcome: "failed", basis: "summary", line: "error: could not compile `calc` (lib) due to 1 previous error" }],
    ],
    [
      "denied",
      "head -3",
      (lines) => lines.slice(0, 3),
      [{ outcome: "failed", basis: "progress", line: "error: unneeded `return` statement", failures: ["src/lib.rs"] }],
    ],
    [
      "warnings",
      "tail -1",
      (lines) => lines.slice(-2),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.10s",
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(cargoClippy, cut(capture(`cargo-clippy/${name}`).lines))).toEqual(expected);
  });

  test.each(["cargo-test/pass"])("claims nothing in %s", (id) => {
    expect(cargoClippy.read(capture(id).lines)).toEqual([]);
  });
});
