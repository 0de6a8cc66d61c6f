import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { roundLikePython } from "../../src/receipts/verify/tally.ts";
import { verifyReceipt } from "../../src/receipts/verify-receipt.ts";
import { codesOf, eventsIn, fixture, vector } from "./verify-support.ts";

const { vectors } = JSON.parse(readFileSync(vector("expected.json"), "utf8"));
const readable = Object.entries(vectors).filter(([, { trust }]) => trust);
const BREAKS = { seq: "wrong-seq", prev_hash: "broken-link", hash: "wrong-hash" };
const head = vectors["valid-anchored.jsonl"].head_hash;

/** The finding for what is wrong with each. Several also verify a claim that has no action. */
const UNCAUGHT = {
  "dangling-reference": "dangling-reference",
  "duplicate-key": "shadowed-key",
  "extra-field": "unhashed-field",
  "failed-command": "verified-after-failure",
  "interior-gap": "silence",
  nan: "non-finite-number",
  "no-action": "verified-without-action",
  "rewrite-reanchored": "head-missing",
  "rewrite-stale-anchor": "wrong-root",
  schema: "unknown-version",
  "string-false": "malformed-event",
  "tail-truncation": "head-missing",
  "time-backwards": "time-backwards",
  "unmatched-reconciliation": "unmatched-reconciliation",
  "verified-and-error": "conflicting-outcomes",
  "verified-before-claim": "dangling-reference",
  "work-after-reconciliation": "unreconciled-work",
};

describe("v0.1's vectors", () => {
  it("are all covered here", () => {
    expect(readable).toHaveLength(50);
    const uncaught = Object.keys(vectors).filter((name) => name.startsWith("uncaught-"));
    expect(uncaught.sort()).toEqual(Object.keys(UNCAUGHT).map((name) => `uncaught-${name}.jsonl`));
  });

  it.each(readable)("%s gets the reference's status, counts and score", async (name, expected) => {
    const result = await verifyReceipt(vector(name));
    for (const field of [
      "status",
      "n_events",
      "n_claims",
      "n_verified",
      "n_errors",
      "n_rejected",
      "trust",
      "head_hash",
    ]) {
      expect(result[field], field).toEqual(expected[field]);
    }
    if (expected.failed_check) {
      expect(result.findings).toMatchObject([{ code: BREAKS[expected.failed_check], seq: expected.failed_index }]);
    }
    if (expected.status !== "VERIFIED") expect(result.findings).not.toEqual([]);
    expect(codesOf(result).includes("wrong-root")).toBe(expected.anchor_roots_recompute?.includes(false) ?? false);
  });

  it.each(Object.entries(UNCAUGHT))("uncaught-%s gets %s", async (name, code) => {
    const options = code === "head-missing" ? { head } : {};
    expect(codesOf(await verifyReceipt(vector(`uncaught-${name}.jsonl`), options))).toContain(code);
  });

  it("valid-anchored has no finding, and is complete only by an outside head", async () => {
    const file = vector("valid-anchored.jsonl");
    expect(await verifyReceipt(file)).toMatchObject({ findings: [], completeness: "unknown" });
    expect(await verifyReceipt(file, { head })).toMatchObject({ findings: [], completeness: "complete" });
  });

  it.each([
    ["truncated-mid-line", "torn-line", 9, /intact for the 8 events/],
    ["malformed-bom", "byte-order-mark", 1, /byte-order mark/],
    ["malformed-lone-surrogate", "unreadable-line", 1, /lone surrogate/],
    ["malformed-not-object", "unreadable-line", 1, /not a JSON object/],
  ])("%s, which the reference cannot read, gets a verdict", async (name, code, line, summary) => {
    expect(await verifyReceipt(vector(`${name}.jsonl`))).toMatchObject({
      status: "INVALID_CHAIN",
      findings: [{ code, line, summary: expect.stringMatching(summary) }],
    });
  });
});

it("rounds as Python does", () => {
  expect([0.5, 1.5, 66.5, 66.6].map((value) => roundLikePython(value, 0))).toEqual([0, 2, 66, 67]);
  expect([6.25, 18.75, 0.15, 0.35, 0.45, 100].map((value) => roundLikePython(value, 1))).toEqual([
    6.2, 18.8, 0.1, 0.3, 0.5, 100,
  ]);
});

it("still reads a chain as format 1 was first written", async () => {
  const file = fixture("format-1.jsonl");
  const { key, signature: _, ...bindings } = eventsIn(file).at(-2).data;
  expect(await verifyReceipt(file, { key })).toMatchObject({
    status: "VERIFIED",
    findings: [],
    header: { format: 1, sealed: true, recording: "direct" },
    lastSeal: { trusted: true, bindings },
  });
});
