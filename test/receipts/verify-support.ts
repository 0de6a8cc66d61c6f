import { generateKeyPairSync, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { eventHash } from "../../src/receipts/format/canonical.ts";
import { ZERO_HASH } from "../../src/receipts/format/events.ts";
import { coveredRange, MerkleTree } from "../../src/receipts/format/merkle.ts";
import { sealMessage } from "../../src/receipts/format/seal.ts";
import { nodeCrypto, sha256 } from "../../src/receipts/node-crypto.ts";
import { verifyChain } from "../../src/receipts/verify/verify-chain.ts";

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/receipts/${name}`, import.meta.url));
export const vector = (name) => fixture(`v0.1/${name}`);
export const eventsIn = (file) =>
  readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
export const textOf = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
export const verifyText = (text, options = {}) => verifyChain([Buffer.from(text)], nodeCrypto, options);
export const verifyEvents = (events, options = {}) => verifyText(textOf(events), options);
export const codesOf = ({ findings }) => findings.map(({ code }) => code);

export function newKey() {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  return {
    publicKey: `ed25519:${publicKey.export({ type: "spki", format: "der" }).subarray(-32).toString("hex")}`,
    sign: (message) => sign(null, message, privateKey),
  };
}

/** Numbers, links, roots and hashes any events, as a forger would. A seal is signed only if it has a `signer`. */
export function forged(drafts) {
  const tree = new MerkleTree(sha256);
  let [head, ts] = [ZERO_HASH, 1_780_000_000_000];
  return drafts.map(({ signer, after = 0, ...draft }, seq) => {
    ts += after;
    const event = { v: "0.1", schema_version: "1", ts, agent: "test/1", ...draft, seq, prev_hash: head };
    if (event.kind === "anchor")
      event.data = { ...event.data, merkle_root: tree.root(), covers_seq_range: coveredRange(seq) };
    if (signer) {
      event.data = { ...event.data, key: signer.publicKey };
      event.data.signature = signer.sign(sealMessage(event)).toString("hex");
    }
    head = eventHash(event, sha256);
    if (event.kind !== "anchor") tree.add(head);
    return { ...event, hash: head };
  });
}

/** Records one whole, honest turn. */
export function recordTurn(recorder, turn = 1, ts = undefined) {
  const claim_seq = recorder.claim({ action: "run_command", intent: `Test turn ${turn}` }, ts).seq;
  recorder.externalAction(
    { claim_seq, venue: "subprocess", request: { command: "npm test" }, response: { status: 0 } },
    ts,
  );
  recorder.verified({ claim_seq, match: { kind: "command", command: "npm test", status: 0 } }, ts);
  recorder.reconciliation({ unit: "files", matched: 0, unmatched: 0, errors: 0 }, ts);
  return recorder.seal({ turn }, ts);
}
