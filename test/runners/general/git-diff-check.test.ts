import { describe, expect, it } from "vitest";
import { gitDiffCheck } from "../../../src/evidence/runners/general/git-diff-check.ts";
import { capture, readings } from "../../support/captures.ts";

describe("git diff --check", () => {
  it("is no check without its flag", () => {
    expect(gitDiffCheck.match(["git", "diff", "--stat"])).toBeUndefined();
    expect(gitDiffCheck.match(["git", "diff", "--check", "main"])).toEqual({ targets: [], filters: [] });
  });

  it("reads silence and a failure", () => {
    expect(readings(gitDiffCheck, capture("git-diff-check/pass").lines)).toEqual([]);
    expect(readings(gitDiffCheck, capture("git-diff-check/fail").lines)).toEqual([
      {
        outcome: "failed",
        basis: "progress",
        line: "cart.py:2: trailing whitespace.",
        counts: { failed: 1 },
        failures: ["cart.py"],
      },
    ]);
  });
});
