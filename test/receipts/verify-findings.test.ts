import { describe, expect, it } from "vitest";
import { MAX_FINDINGS_PER_CODE } from "../../src/receipts/verify/findings.ts";
import { codesOf, forged, newKey, textOf, verifyEvents, verifyText } from "./verify-support.ts";

const HOUR = 3_600_000;
const [key, otherKey] = [newKey(), newKey()];
const event = (kind, data) => ({ kind, data });
const later = (hours, draft) => ({ ...draft, after: hours * HOUR });
const tiers = { trust_tier: "backfill_local", evidence_tier: "local_deterministic" };
const beat = event("heartbeat", { status: "alive" });
const header = (fields) =>
  event("heartbeat", { status: "started", tickmark: { format: 1, recording: "direct", ...fields } });
const claim = event("claim", { action: "work" });
const action = (claim_seq, response, request = { command: "npm test" }, venue = "subprocess") =>
  event("external_action", { claim_seq, venue, request, response });
const ran = (claim_seq, status = 0, command = "npm test") => action(claim_seq, { status }, { command });
const V01_MATCH = {
  symbol: "a",
  side: "b",
  size: 1,
  price_match: null,
  time_match: null,
  id_match: true,
  tolerance_used: "none",
};
const verified = (claim_seq, match = { kind: "command", command: "npm test", status: 0 }) =>
  event("verified", { claim_seq, ...tiers, match: { ...V01_MATCH, ...match } });
const failed = (claim_seq) =>
  event("error", { claim_seq, phase: "other", error_type: "x", message: "", retryable: false });
const reconciled = (fields) =>
  event("reconciliation", { period: "turn", ...tiers, unit: "files", matched: 1, unmatched: 0, errors: 0, ...fields });
const seal = (signer = key) => ({ ...event("seal", {}), signer });
const anchor = event("anchor", { anchor_uri: "x", anchor_kind: "github_commit" });
const done = reconciled();
const work = (seq) => [claim, ran(seq), verified(seq), done];

describe("findings", () => {
  it.each([
    ["a passing command", work(0), []],
    ["a failed command", [claim, ran(0, 1), verified(0), done], ["verified-after-failure"]],
    ["a status given as text", [claim, ran(0, "2"), verified(0), done], ["verified-after-failure"]],
    ["a failure that is admitted", [claim, ran(0, 1), failed(0), done], []],
    ["a retry that passes", [claim, ran(0, 1), ran(0), verified(0), done], []],
    ["a retry that shows nothing", [claim, ran(0, 1), ran(0, null), verified(0), done], ["verified-after-failure"]],
    [
      "another command that passes",
      [claim, ran(0, 1), ran(0, 0, "true"), verified(0), done],
      ["verified-after-failure"],
    ],
    ["a signal", [claim, action(0, { signal: "SIGKILL" }), verified(0), done], ["verified-after-failure"]],
    ["a time-out", [claim, action(0, { timed_out: true }), verified(0), done], ["verified-after-failure"]],
    ["an HTTP 200", [claim, action(0, { status: 200 }, {}, "http"), verified(0), done], []],
    ["an HTTP 500", [claim, action(0, { status: 500 }, {}, "http"), verified(0), done], ["verified-after-failure"]],
    ["a failure after the outcome", [claim, ran(0), verified(0), ran(0, 1), done], ["action-after-outcome"]],
    [
      "a match of unequal hashes",
      [claim, ran(0), verified(0, { kind: "file_edit", expected_hash: "a", actual_hash: "b" }), done],
      ["failed-match"],
    ],
    ["an error outside any claim", [failed(null)], []],
    ["a reference to what is no claim", [beat, ran(0), done], ["dangling-reference"]],
    ["an open claim", [claim, done], ["orphan-claim"]],
    ["silent edits", [reconciled({ unmatched: 1, silent_edits: ["a.ts"] })], ["silent-edit"]],
    [
      "more unmatched than silent",
      [reconciled({ unmatched: 2, silent_edits: ["a.ts"] })],
      ["silent-edit", "unmatched-reconciliation"],
    ],
    ["six hours of quiet", [beat, later(6, beat)], []],
    ["seven hours of quiet", [beat, later(7, beat)], ["silence"]],
    ["a rest between turns", [...work(0), seal(), anchor, later(72, beat), ...work(7), seal()], []],
    ["a session that waited", [header({ recording: "live" }), claim, later(9, ran(1)), verified(1), done], []],
    ["work left unreconciled", [claim, ran(0), verified(0), later(4, beat), later(4, done)], ["late-reconciliation"]],
    ["another agent", [beat, { ...beat, agent: "other" }], ["agent-changed"]],
    ["a later format", [header({ format: 2 })], ["unknown-version"]],
    ["a match with no kind in our format", [header(), claim, ran(1), verified(1, {}), done], ["malformed-event"]],
    ["data that is no object", [event("claim", 7), failed(0), done], ["malformed-event"]],
    ["a sealed chain cut in its first turn", [header({ sealed: true }), ...work(1)], ["unsealed-work"]],
    ["work after the last seal", [...work(0), seal(), ...work(5)], ["unsealed-work"]],
    ["anchors after the last seal", [...work(0), seal(), anchor, anchor], []],
    ["a second key", [beat, seal(), beat, seal(otherKey)], ["key-changed"]],
    ["a seal with no signature", [beat, event("seal", { key: key.publicKey })], ["bad-seal"]],
    [
      "a key that is no point",
      [beat, event("seal", { key: `ed25519:${"f".repeat(64)}`, signature: "0".repeat(128) })],
      ["bad-seal"],
    ],
  ])("for %s", async (_, drafts, codes) => {
    expect(codesOf(await verifyEvents(forged(drafts)))).toEqual(codes);
  });

  it("count blank lines in a line number", async () => {
    const [first, ...rest] = forged([beat, claim, done]);
    const { findings } = await verifyText(`\n${textOf([first])}\r\n${textOf(rest)}`);
    expect(findings).toMatchObject([{ code: "orphan-claim", seq: 1, line: 4 }]);
  });

  it("are bounded, and a flood of one kind hides no other", async () => {
    const result = await verifyEvents(forged([...Array(500).fill(ran(9999)), claim, done]));
    expect(codesOf(result)).toEqual([...Array(MAX_FINDINGS_PER_CODE).fill("dangling-reference"), "orphan-claim"]);
    expect(result.omitted).toBe(500 - MAX_FINDINGS_PER_CODE);
  });
});

describe("seals", () => {
  const honest = forged([claim, ran(0, 1), failed(0), done, seal(), beat, seal()]);

  it("are checked against a trusted key", async () => {
    const codes = async (events) => codesOf(await verifyEvents(events, { key: key.publicKey }));
    expect(await codes(honest)).toEqual([]);
    expect(await codes(forged(work(0)))).toEqual(["no-seal"]);
    expect(await codes(forged([...work(0), seal(otherKey)]))).toEqual(["untrusted-key"]);
  });

  it("show a rewrite even when the real key sealed on top of it", async () => {
    const result = await verifyEvents(forged([...work(0), honest[4], beat, seal()]), { key: key.publicKey });
    expect(result.findings).toMatchObject([{ code: "bad-seal", seq: 4 }]);
  });

  it("are all checked in a chain of many", async () => {
    const many = forged(Array(300).fill(seal()));
    const spoilt = { ...many[150], data: { ...many[150].data, turn: 1 } };
    const result = await verifyEvents(forged([...many.slice(0, 150), spoilt, ...Array(149).fill(seal())]));
    expect(result).toMatchObject({ seals: 299, findings: [{ code: "bad-seal", seq: 150 }], lastSeal: { seq: 299 } });
  });
});

describe("a known head", () => {
  it.each([
    ["at the end", [beat, beat], 1, "complete", []],
    ["before an anchor", [beat, anchor], 0, "continues", []],
    ["before a turn under the same key", [beat, seal(), beat, seal()], 1, "continues", []],
    ["before unsealed events", [beat, beat], 0, "continues", ["past-known-head"]],
    ["before the first seal", [beat, beat, seal()], 0, "continues", ["past-known-head"]],
    [
      "before a turn under another key",
      [beat, seal(), beat, seal(otherKey)],
      1,
      "continues",
      ["past-known-head", "key-changed"],
    ],
  ])("%s", async (_, drafts, seq, completeness, codes) => {
    const events = forged(drafts);
    const result = await verifyEvents(events, { head: events[seq].hash });
    expect([result.completeness, result.knownHeadSeq, codesOf(result)]).toEqual([completeness, seq, codes]);
  });

  it("can come from an outside check, which adds its own findings", async () => {
    const events = forged([beat, seal()]);
    const check = async ({ lastSeal }) => ({
      findings: [{ code: "outside", seq: lastSeal.seq }],
      confirmed: ["It holds."],
    });
    expect(await verifyEvents(events, { checks: [{ head: events[1].hash, check }] })).toMatchObject({
      completeness: "complete",
      findings: [{ code: "outside", seq: 1 }],
      confirmed: ["It holds."],
    });
  });
});
