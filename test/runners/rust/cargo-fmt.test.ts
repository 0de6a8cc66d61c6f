import { describe, expect, test } from "vitest";
import { cargoFmt } from "../../../src/evidence/runners/rust/cargo-fmt.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each(["cargo build", "rustfmt --version", "rustfmt --print-config default"])("ignores %s", (command) => {
    expect(cargoFmt.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["cargo fmt", { targets: [], filters: [], rewrites: "layout" }],
    ["cargo fmt --all -- --check", { targets: [], filters: [] }],
    ["cargo fmt -p core --check", { targets: ["core"], filters: [] }],
    ["rustfmt --edition 2021 --check src/lib.rs", { targets: ["src/lib.rs"], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(cargoFmt.match(command.split(" "))).toEqual(invocation);
  });
});

describe("read", () => {
  test.each([
    [
      "fail",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "Diff in /project/src/lib.rs:1:",
          failures: ["/project/src/lib.rs"],
        },
      ],
    ],
    ["pass", []],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(cargoFmt, capture(`cargo-fmt/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "head -2",
      (lines) => lines.slice(0, 2),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "Diff in /project/src/lib.rs:1:",
          failures: ["/project/src/lib.rs"],
        },
      ],
    ],
    ["fail", "tail -3", (lines) => lines.slice(-4), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(cargoFmt, cut(capture(`cargo-fmt/${name}`).lines))).toEqual(expected);
  });

  test.each(["cargo-build/fail"])("claims nothing in %s", (id) => {
    expect(cargoFmt.read(capture(id).lines)).toEqual([]);
  });
});
