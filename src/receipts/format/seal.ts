import { asNumber, asObject, asString, isObject, type JsonObject } from "../../base/json.ts";
import { canonicalEvent } from "./canonical.ts";
import type { Bindings, Digest } from "./events.ts";

export const PUBLIC_KEY = /^ed25519:[0-9a-f]{64}$/;
export const SIGNATURE = /^[0-9a-f]{128}$/;

/** Keeps a seal's signature from meaning anything elsewhere. */
const DOMAIN = "tickmark seal 1\n";

/** What a seal signs: its own event, with the head before it and its place, less the signature. */
export function sealMessage(event: JsonObject): Uint8Array {
  const { signature: _, ...data } = asObject(event.data);
  return new TextEncoder().encode(DOMAIN + canonicalEvent({ ...event, data }));
}

function digestOf(value: unknown): Digest | undefined {
  const { digest, counts, ...rest } = asObject(value);
  if (typeof digest !== "string") return undefined;
  const numbers = Object.entries(asObject(counts)).flatMap(([name, count]) =>
    typeof count === "number" ? [[name, count] as const] : [],
  );
  return { ...rest, digest, counts: Object.fromEntries(numbers) };
}

/** What a seal's data binds. A binding of the wrong shape reads as absent. */
export function bindingsOf(data: JsonObject): Bindings {
  const { key: _key, signature: _signature, ...bound } = data;
  const { hash, bytes, ...transcript } = asObject(data.transcript);
  const { git } = data;
  return {
    ...bound,
    turn: asNumber(data.turn),
    transcript: typeof hash === "string" && typeof bytes === "number" ? { ...transcript, hash, bytes } : undefined,
    git: isObject(git) ? { ...git, tree: asString(git.tree), commit: asString(git.commit) } : undefined,
    verdicts: digestOf(data.verdicts),
    requirements: digestOf(data.requirements),
  };
}
