import { describe, expect, test } from "vitest";
import { cmakeBuild } from "../../../src/evidence/runners/c/cmake-build.ts";
import { capture, readings } from "../../support/captures.ts";

describe("match", () => {
  test.each([
    "cmake -S . -B build",
    "cmake --install build",
    "cmake --build build --target test",
    "cmake --build build -t clean",
  ])("ignores %s", (command) => {
    expect(cmakeBuild.match(command.split(" "))).toBeUndefined();
  });

  test.each([
    ["cmake --build build -j 4 -- -k", { targets: [], filters: [] }],
    [
      "cmake --build build --target calc --config Release",
      { targets: ["calc"], filters: [], variants: ["--config Release"] },
    ],
    ["cmake --build . --target all", { targets: [], filters: [] }],
  ])("understands %s", (command, invocation) => {
    expect(cmakeBuild.match(command.split(" "))).toEqual(invocation);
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
          line: "gmake[2]: *** [CMakeFiles/calc_test.dir/build.make:76: CMakeFiles/calc_test.dir/calc_test.cc.o] Error 1",
          failures: ["/project/calc_test.cc"],
        },
      ],
    ],
    [
      "ninja-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ninja: build stopped: subcommand failed.",
          failures: ["/project/calc_test.cc"],
        },
      ],
    ],
    ["pass", [{ outcome: "passed", basis: "summary", line: "[100%] Built target calc_test" }]],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(cmakeBuild, capture(`cmake-build/${name}`).lines)).toEqual(expected);
  });

  test.each([
    [
      "fail",
      "tail -3",
      (lines) => lines.slice(-4),
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "gmake[2]: *** [CMakeFiles/calc_test.dir/build.make:76: CMakeFiles/calc_test.dir/calc_test.cc.o] Error 1",
        },
      ],
    ],
    [
      "fail",
      "head -2",
      (lines) => lines.slice(0, 2),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "/project/calc_test.cc:3:9: error: ‘missing’ was not declared in this scope",
          failures: ["/project/calc_test.cc"],
        },
      ],
    ],
    ["pass", "head -2", (lines) => lines.slice(0, 2), []],
  ])("reads %s | %s", (name, _filter, cut, expected) => {
    expect(readings(cmakeBuild, cut(capture(`cmake-build/${name}`).lines))).toEqual(expected);
  });

  test.each(["ctest/fail"])("claims nothing in %s", (id) => {
    expect(cmakeBuild.read(capture(id).lines)).toEqual([]);
  });
});
