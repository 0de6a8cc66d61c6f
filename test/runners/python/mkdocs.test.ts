import { describe, expect, it } from "vitest";
import { mkdocs } from "../../../src/evidence/runners/python/mkdocs.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "../general/shell.ts";

describe("mkdocs", () => {
  it.each([
    ["mkdocs serve", undefined],
    ["mkdocs build --strict -d out", { targets: [], filters: [], variants: ["--strict"] }],
  ])("matches %s", (command, expected) => {
    expect(mkdocs.match(words(command))).toEqual(expected);
  });

  it.each([
    ["mkdocs/bad-config", [{ outcome: "failed", basis: "summary", line: "Aborted with a configuration error!" }]],
    ["mkdocs/pass", [{ outcome: "passed", basis: "summary", line: "INFO    -  Documentation built in 0.17 seconds" }]],
    ["mkdocs/strict", [{ outcome: "failed", basis: "summary", line: "Aborted with 1 warnings in strict mode!" }]],
    [
      "mkdocs/warnings",
      [{ outcome: "passed", basis: "summary", line: "INFO    -  Documentation built in 0.12 seconds" }],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(mkdocs, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "mkdocs/strict",
      "tail 1",
      [{ outcome: "failed", basis: "summary", line: "Aborted with 1 warnings in strict mode!" }],
    ],
    ["mkdocs/strict", "head 3", []],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(mkdocs, cut(capture(id).lines, filter))).toEqual(expected);
  });
});
