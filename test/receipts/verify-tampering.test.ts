import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { passes } from "../../src/receipts/verify/result.ts";
import { openReceipt } from "../../src/receipts/write/writer.ts";
import { saved } from "../support/transcript.ts";
import { eventsIn, forged, newKey, recordTurn, textOf, vector, verifyEvents, verifyText } from "./verify-support.ts";

const key = newKey();

function sealedChain() {
  const writer = openReceipt(saved(""), { agent: "test/1", key });
  for (const turn of [1, 2, 3]) recordTurn(writer, turn, 1_780_000_000_000 + turn);
  writer.anchor({ anchor_uri: "https://example.invalid/anchor", anchor_kind: "github_commit", anchored_at: 0 });
  return eventsIn(writer.file);
}

const pathsIn = (value) =>
  typeof value === "object" && value
    ? Object.keys(value).flatMap((name) => [[name], ...pathsIn(value[name]).map((path) => [name, ...path])])
    : [];

/** Each takes a copy of the events, two indexes and a value. */
const CHANGES = {
  set(events, at, pick, value) {
    const paths = pathsIn(events[at]);
    const path = paths[pick % paths.length];
    path.slice(0, -1).reduce((parent, name) => parent[name], events[at])[path.at(-1)] = value;
  },
  remove: (events, at, pick) => CHANGES.set(events, at, pick, undefined),
  addField: (events, at, _, value) => Object.assign(events[at], { note: value }),
  addData: (events, at, _, value) => Object.assign(events[at], { data: { ...events[at].data, note: value } }),
  drop: (events, at) => events.splice(at, 1),
  cut: (events, at) => events.splice(at),
  repeat: (events, at, pick) => events.splice(pick % (events.length + 1), 0, structuredClone(events[at])),
  move: (events, at, pick) => events.splice(pick % events.length, 0, ...events.splice(at, 1)),
};
const change = fc.tuple(
  fc.constantFrom(...Object.keys(CHANGES)),
  fc.nat(1000),
  fc.nat(1000),
  fc.jsonValue({ maxDepth: 1 }),
);
const changes = fc.array(change, { minLength: 1, maxLength: 3 });

function changed(original, steps) {
  const events = structuredClone(original);
  for (const [name, at, pick, value] of steps)
    if (events.length) CHANGES[name](events, at % events.length, pick, value);
  return JSON.parse(JSON.stringify(events));
}

describe.each([
  ["a v0.1 chain", () => eventsIn(vector("valid-anchored.jsonl"))],
  ["a sealed chain", sealedChain],
])("%s, anchored,", (_, make) => {
  it("shows any change of content, order or number, even when all is hashed again", async () => {
    const original = make();
    const options = { head: original.at(-1).hash };
    expect(passes(await verifyEvents(original, options))).toBe(true);
    const property = fc.asyncProperty(changes, fc.boolean(), async (steps, rehash) => {
      const events = rehash ? forged(changed(original, steps)) : changed(original, steps);
      fc.pre(!isDeepStrictEqual(events, original));
      const result = await verifyEvents(events, options);
      if (!passes(result)) return;
      // Anchoring again is no tampering, and is still reported.
      expect(events.slice(0, original.length)).toEqual(original);
      expect(new Set(events.slice(original.length).map(({ kind }) => kind))).toEqual(new Set(["anchor"]));
      expect(result.completeness).toBe("continues");
    });
    await fc.assert(property, { seed: 6, numRuns: 1500 });
  });

  it("shows any changed byte, with no outside help", async () => {
    const bytes = Buffer.from(textOf(make()).trimEnd());
    const property = fc.asyncProperty(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), async (at, flip) => {
      expect(passes(await verifyText(bytes.map((byte, index) => (index === at ? byte ^ flip : byte))))).toBe(false);
    });
    await fc.assert(property, { seed: 6, numRuns: 1000 });
  });
});

it("with only the key, whatever passes is the sealed chain up to the end of a turn", async () => {
  const original = sealedChain();
  const property = fc.asyncProperty(changes, async (steps) => {
    const events = forged(changed(original, steps));
    if (!passes(await verifyEvents(events, { key: key.publicKey }))) return;
    const sealed = events.slice(0, events.findLastIndex(({ kind }) => kind !== "anchor") + 1);
    expect(sealed).toEqual(original.slice(0, sealed.length));
    expect(sealed.at(-1).kind).toBe("seal");
  });
  await fc.assert(property, { seed: 6, numRuns: 1500 });
});

it("a file cut at any byte gets a verdict", async () => {
  const bytes = readFileSync(vector("valid-unicode-text.jsonl"));
  for (let end = 1; end < bytes.length; end++) {
    const isWhole = bytes[end] === 10 || bytes[end - 1] === 10;
    expect((await verifyText(bytes.subarray(0, end))).status === "INVALID_CHAIN").toBe(!isWhole);
  }
});
