import { describe, expect, it } from "vitest";
import { pythonBuild } from "../../../src/evidence/runners/python/build.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("python build", () => {
  it.each([
    ["uv sync", undefined],
    ["poetry install", undefined],
    ["build", { targets: [], filters: [] }],
    ["build --wheel -o out .", { targets: [], filters: [] }],
    ["uv build --package core", { targets: ["core"], filters: [] }],
    ["poetry build -f wheel", { targets: [], filters: [] }],
    ["hatch build -t wheel out", { targets: [], filters: [] }],
  ])("matches %s", (command, expected) => {
    expect(pythonBuild.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "python-build/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ERROR Backend subprocess exited when trying to invoke build_sdist",
        },
      ],
    ],
    [
      "python-build/hatchling-pass",
      [{ outcome: "passed", basis: "progress", line: "dist/app-1.0-py2.py3-none-any.whl" }],
    ],
    [
      "python-build/pass",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Successfully built app-1.0.tar.gz and app-1.0-py2.py3-none-any.whl",
        },
      ],
    ],
    ["python-build/poetry-fail", []],
    [
      "python-build/poetry-pass",
      [{ outcome: "passed", basis: "progress", line: "  - Built app-1.0-py2.py3-none-any.whl" }],
    ],
    ["python-build/uv-fail", [{ outcome: "failed", basis: "summary", line: "error: Failed to build `/project`" }]],
    [
      "python-build/uv-pass",
      [{ outcome: "passed", basis: "summary", line: "Successfully built dist/app-1.0-py3-none-any.whl" }],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(pythonBuild, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "python-build/pass",
      "tail 1",
      [
        {
          outcome: "passed",
          basis: "summary",
          line: "Successfully built app-1.0.tar.gz and app-1.0-py2.py3-none-any.whl",
        },
      ],
    ],
    [
      "python-build/fail",
      "tail 3",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: "ERROR Backend subprocess exited when trying to invoke build_sdist",
        },
      ],
    ],
    ["python-build/poetry-pass", "head 5", []],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(pythonBuild, cut(capture(id).lines, filter))).toEqual(expected);
  });

  it.each([["pip building a dependency", ["Successfully built pyyaml"], []]])("reads %s", (_title, lines, expected) => {
    expect(readings(pythonBuild, lines)).toEqual(expected);
  });
});
