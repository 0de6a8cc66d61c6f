import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { partsOf, piecesOf, textOf } from "../../src/requirements/model/pieces.ts";
import { MAX_CALLS, proposeRequirements } from "../../src/requirements/model/propose.ts";
import { salvagedItems } from "../../src/requirements/model/question.ts";
import { opened } from "../models/support.ts";
import { modelServer } from "../support/model-server.ts";

const requestsOf = (texts) => texts.map((text, index) => ({ turn: index + 1, line: 10 * (index + 1), text }));
const item = (quote, kind, name) => ({ quote, kind, name, place: "" });
const answer = (...requirements) => ({ json: { requirements } });
const long = (sentence) => `${sentence} ${"This is background. ".repeat(300)}`;

const ADD = item("Add `formatDate`.", "define", "formatDate");
const REMOVE = item("Remove `formatDate`.", "remove", "formatDate");
const added = (turn) => ({
  quote: ADD.quote,
  turn,
  line: 10 * turn,
  source: "model",
  assertion: { type: "symbol_exists", symbol: "formatDate" },
});

async function propose(texts, steps, found = []) {
  const server = await modelServer(steps);
  const { model } = await opened({ baseUrl: server.url });
  const proposal = await proposeRequirements(requestsOf(texts), { ...model, isKnown: () => false, found });
  return {
    proposal,
    prompts: server.calls.map(({ body }) => /^<messages>\n(.*)\n<\/messages>/s.exec(body.messages.at(-1).content)[1]),
  };
}

describe("proposeRequirements", () => {
  it("asks once, keeps what the prompts bear out, and counts the rest", async () => {
    const vague = { ...added(2), source: "prompt", assertion: { type: "unverifiable" } };
    const other = { ...vague, turn: 1, quote: "Tidy up." };
    const steps = [answer(ADD, ADD, item("Add OAuth login.", "define", "login"), null)];
    const { proposal, prompts } = await propose(["Tidy up.", ADD.quote], steps, [other, vague]);
    expect(prompts).toEqual(["Tidy up.\n\n---\n\nAdd `formatDate`."]);
    expect(proposal).toEqual({
      requirements: [added(2)],
      superseded: [vague],
      discarded: { duplicate: 1, not_quoted: 1, malformed: 1 },
      failures: [],
      usage: { calls: 1, uncounted: 0, inputTokens: 100, outputTokens: 20 },
    });
  });

  it("asks nothing when nothing was typed", async () => {
    const { proposal, prompts } = await propose([" "], [answer()]);
    expect([prompts, proposal.usage]).toEqual([[], { calls: 0, uncounted: 0 }]);
  });

  it("does not repeat the rules, but adds a later reversal", async () => {
    const found = [{ ...added(1), source: "prompt", assertion: { ...added(1).assertion, path: "date.ts" } }];
    const { proposal } = await propose([ADD.quote, REMOVE.quote], [answer(ADD, REMOVE)], found);
    expect(proposal.requirements.map(({ quote }) => quote)).toEqual([REMOVE.quote]);
    expect(proposal.discarded).toEqual({ duplicate: 1 });
  });

  it("keeps the whole items of an answer that breaks off, and goes on", async () => {
    const cutOff = { text: `{"requirements":[${JSON.stringify(ADD)},{"quote":"Rem`, cutOff: true, usage: null };
    const { proposal } = await propose([long(ADD.quote), long("Hello.")], [cutOff, { json: { list: [] } }]);
    expect(proposal).toMatchObject({
      requirements: [added(1)],
      failures: [
        { kind: "cut_off", turns: [1] },
        { kind: "broken_json", turns: [2] },
      ],
      usage: { calls: 2, uncounted: 1, inputTokens: 100 },
    });
  });

  it("stops at a failure that would repeat, and names the turns left unread", async () => {
    const missing = { status: 404, body: { error: "model 'small' not found" } };
    const { proposal, prompts } = await propose([ADD.quote, "B.", "C."].map(long), [answer(ADD), missing]);
    expect(prompts).toHaveLength(2);
    expect(proposal).toMatchObject({ requirements: [added(1)], failures: [{ kind: "model_missing", turns: [2, 3] }] });
  });

  it("cuts smaller pieces when the context overflows", async () => {
    const step = ({ messages }) => {
      const { content } = messages.at(-1);
      return content.length > 3000 ? { status: 413 } : answer(...(content.includes(ADD.quote) ? [ADD] : []));
    };
    const { proposal } = await propose([long("Hello."), long(ADD.quote)], [step]);
    expect(proposal).toMatchObject({ requirements: [added(2)], failures: [] });
  });

  it("makes a bounded number of calls", async () => {
    const { proposal, prompts } = await propose(Array(MAX_CALLS + 2).fill(long("Hello.")), [answer()]);
    expect(prompts).toHaveLength(MAX_CALLS);
    expect(proposal.failures).toMatchObject([{ kind: "too_long", turns: [MAX_CALLS + 1, MAX_CALLS + 2] }]);
  });

  it("sends no part of a secret that is longer than a piece", async () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${"c2VjcmV0\n".repeat(2000)}-----END PRIVATE KEY-----`;
    expect((await propose([`Use ${key} here.`], [answer()])).prompts).toEqual(["Use [masked] here."]);
  });
});

describe("pieces", () => {
  it("fit, and lose nothing", () => {
    const texts = fc.array(fc.string({ unit: fc.constantFrom("a", " ", "\n", ". ", "語", "😀"), size: "large" }));
    const property = fc.property(texts, fc.integer({ min: 20, max: 300 }), (all, room) => {
      const pieces = piecesOf(partsOf(requestsOf(all)), room);
      expect(pieces.filter((piece) => Buffer.byteLength(textOf(piece)) > room)).toEqual([]);
      expect(pieces.flatMap((piece) => piece.map(({ text }) => text)).join("")).toBe(
        all.map((text) => text.trim()).join(""),
      );
    });
    fc.assert(property, { seed: 5 });
  });
});

describe("salvage", () => {
  it("gives exactly the items that were finished", () => {
    const property = fc.property(fc.array(fc.record({ quote: fc.string() })), fc.nat(200), (items, length) => {
      const jsonOf = (count) => JSON.stringify({ requirements: items.slice(0, count) });
      const finished = items.filter((_, index) => jsonOf(index + 1).length - "]}".length <= length);
      expect(salvagedItems(jsonOf(items.length).slice(0, length))).toEqual(finished);
    });
    fc.assert(property, { seed: 5 });
  });
});
