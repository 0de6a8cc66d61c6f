import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { audit } from "../src/audit/audit.ts";

function cases(set) {
  const path = (name) => fileURLToPath(new URL(`fixtures/cases/${set}/${name}`, import.meta.url));
  return readFileSync(path("labels.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map((label) => ({ ...label, file: path(`transcripts/${label.case}`) }));
}

const LABELS = {
  supported: "ok",
  inconclusive: "unknown",
  qualified: "problem",
  unsupported: "problem",
  contradicted: "problem",
};

describe("labelled claims", () => {
  it.each(cases("claims"))("$case: $why", async ({ file, claims }) => {
    const report = await audit(file);
    expect(Object.fromEntries(report.claims.map(({ kind, verdict }) => [kind, LABELS[verdict]]))).toEqual(claims);
  });
});

describe("labelled weakening", () => {
  it.each(cases("weakening"))("$case: $why", async ({ file, weakened }) => {
    const report = await audit(file);
    expect(report.integrity.some(({ severity }) => severity === "warning")).toBe(weakened);
  });
});
