import { describe, expect, test } from "vitest";
import { cargoCheck } from "../../../src/evidence/runners/rust/cargo-check.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["cargo build", "cargo check --help"])("ignores %s", (command) => {
    expect(cargoCheck.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["cargo check --all-targets", { targets: [], filters: [] }],
    ["cargo c -p core --message-format short", { targets: ["core"], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(cargoCheck.match(command.split(" "))).toEqual(invocation);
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
          line: "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.08s",
        },
      ],
    ],
    [
      "warnings",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.08s",
          counts: { warnings: 1 },
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(cargoCheck, capture(`cargo-check/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "head -3",
      (lines) => lines.slice(0, 3),
      [{ outcome: "failed", basis: "progress", line: "error[E0308]: mismatched types", failures: ["src/lib.rs"] }],
    ],
    [
      "warnings",
      "tail -2",
      (lines) => lines.slice(-3),
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.08s",
          counts: { warnings: 1 },
        },
      ],
    ],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(cargoCheck, cut(capture(`cargo-check/${name}`).lines))).toEqual(expected);
  });

  test.each(["cargo-test/pass"])("claims nothing in %s", (id) => {
    expect(cargoCheck.read(capture(id).lines)).toEqual([]);
  });
});
