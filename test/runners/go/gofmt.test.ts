import { describe, expect, test } from "vitest";
import { gofmt, gofmtWrite } from "../../../src/evidence/runners/go/gofmt.ts";
import { capture, readings } from "../../support/captures.ts";

describe("gofmt", () => {
  const lines = (name) => capture(`gofmt/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["gofmt main.go", undefined],
    ["gofmt -l -w .", undefined],
    ["gofmt -s -l .", { targets: [], filters: [], statusIsMeaningless: true }],
    ["goimports -local example.com -d tax", { targets: ["tax"], filters: [], statusIsMeaningless: true }],
  ])("matches %s", (command, invocation) => {
    expect(gofmt.match(command.split(" "))).toEqual(invocation);
  });

  test.each([
    ["clean", []],
    [
      "list",
      [{ outcome: "failed", basis: "progress", line: "tax/tax.go", counts: { failed: 1 }, failures: ["tax/tax.go"] }],
    ],
    [
      "diff",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "diff tax/tax.go.orig tax/tax.go",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
    [
      "syntax-error",
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tax/tax.go:2:12: expected ')', found '{'",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
  ])("reads the capture %s", (name, expected) => {
    expect(readings(gofmt, lines(name))).toEqual(expected);
  });

  test.each([
    ["git's status", [" M tax/tax.go"], []],
    [
      "the first 2 lines of diff",
      lines("diff").slice(0, 2),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "diff tax/tax.go.orig tax/tax.go",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(gofmt, output)).toEqual(expected);
  });
});

describe("go fmt", () => {
  const lines = (name) => capture(`gofmt/${name}`).lines.join("\n").trimEnd().split("\n");

  test.each([
    ["gofmt -l .", undefined],
    ["go vet ./...", undefined],
    ["go fmt ./...", { targets: [], filters: [], rewrites: "layout" }],
    ["gofumpt -l -w tax", { targets: ["tax"], filters: [], rewrites: "layout" }],
  ])("matches %s", (command, invocation) => {
    expect(gofmtWrite.match(command.split(" "))).toEqual(invocation);
  });

  test.each([["go-fmt", []]])("reads the capture %s", (name, expected) => {
    expect(readings(gofmtWrite, lines(name))).toEqual(expected);
  });

  test.each([
    ["the first line of list", lines("list").slice(0, 1), []],
    [
      "the first line of syntax-error",
      lines("syntax-error").slice(0, 1),
      [
        {
          outcome: "failed",
          basis: "progress",
          line: "tax/tax.go:2:12: expected ')', found '{'",
          counts: { failed: 1 },
          failures: ["tax/tax.go"],
        },
      ],
    ],
  ])("reads %s", (_, output, expected) => {
    expect(readings(gofmtWrite, output)).toEqual(expected);
  });
});
