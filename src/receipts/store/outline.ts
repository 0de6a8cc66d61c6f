import { TickmarkError } from "../../base/errors.ts";
import { asObject } from "../../base/json.ts";
import { GIT_ID } from "../format/events.ts";
import { nodeCrypto } from "../node-crypto.ts";
import type { FindingCode } from "../verify/findings.ts";
import { verifyChain } from "../verify/verify-chain.ts";

/** What the store needs to know of a chain that holds together. */
export interface Outline {
  /** The first event's hash, in hex. */
  id: string;
  /** Each event's hash, by its `seq`. */
  hashes: string[];
  head: string;
  merkleRoot: string;
  /** The git tree that the last seal binds. */
  tree?: string;
  /** The URIs of the anchors that end the chain, and so cover all of its work. */
  closingAnchors: unknown[];
}

/** Findings about the record itself. One about the work, such as a silent edit, is worth anchoring like any other. */
const DAMAGE: ReadonlySet<string> = new Set<FindingCode>([
  "unhashed-field",
  "shadowed-key",
  "wrong-root",
  "bad-seal",
  "key-changed",
  "unsealed-work",
]);

export const idOf = (firstHash: string): string => firstHash.slice("sha256:".length);

/** Refuses a chain that does not hold together. `name` is for that message. */
export async function outlineOf(bytes: Uint8Array, name: string): Promise<Outline> {
  const hashes: string[] = [];
  let closingAnchors: unknown[] = [];
  const result = await verifyChain([bytes], nodeCrypto, {
    onEvent({ hash, kind, data }) {
      hashes.push(String(hash));
      if (kind === "anchor") closingAnchors.push(asObject(data).anchor_uri);
      else closingAnchors = [];
    },
  });
  const { head_hash: head, merkleRoot, findings, lastSeal } = result;
  const damage = head ? findings.find(({ code }) => DAMAGE.has(code)) : findings[0];
  if (damage || !head || !merkleRoot) {
    const place = damage?.line ? ` at line ${damage.line}` : "";
    throw new TickmarkError(
      `${name} does not hold together (${damage?.code}${place}). ${damage?.summary} ${damage?.next}`,
    );
  }
  // It becomes part of a path.
  const tree = GIT_ID.exec(lastSeal?.bindings.git?.tree ?? "")?.[0];
  return { id: idOf(hashes[0] ?? head), hashes, head, merkleRoot, tree, closingAnchors };
}

/** Whether `chain` is the chain with that head and length, or that chain with more after it. */
export function holds(chain: Outline, { head, events }: { head: string; events: number }): boolean {
  return chain.hashes[events - 1] === head;
}

export function continues(chain: Outline, { head, hashes }: Outline): boolean {
  return holds(chain, { head, events: hashes.length });
}
