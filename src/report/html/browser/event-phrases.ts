// An event in a line. Any field may be missing, or of any type.
import { asList, asObject, type JsonObject } from "../../../base/json.ts";
import { clipped, listed } from "../../../base/text.ts";
import { actionFailed } from "../../../receipts/format/outcomes.ts";
import type { Tone } from "../../tone.ts";

export interface EventPhrases {
  tone: Tone;
  word: string;
  text: string;
  aside: string;
}

const plain = (value: unknown): string => (typeof value === "object" || value === undefined ? "" : String(value));
const joined = (...parts: unknown[]) => clipped(parts.map(plain).filter(Boolean).join(" · "), 240);
const after = (label: string, value: unknown, most?: number) =>
  plain(value) && `${label} ${plain(value).slice(0, most)}`;

export function eventPhrases(event: JsonObject): EventPhrases {
  const data = asObject(event.data);
  const phrases = (tone: Tone, word: string, text: unknown[], aside: unknown[] = []) => ({
    tone,
    word,
    text: joined(...text),
    aside: joined(...aside, after("for event", data.claim_seq)),
  });
  switch (event.kind) {
    case "claim": {
      const files = listed(asList(asObject(data.expected_change).files_modified).map(plain));
      return phrases(
        "quiet",
        "claim",
        [data.action, data.intent],
        [files || data.target_file, after("turn", data.turn)],
      );
    }
    case "external_action": {
      const { command, path, url } = asObject(data.request);
      const status = after("status", asObject(data.response).status);
      return phrases(actionFailed(data) ? "bad" : "quiet", "action", [command ?? path ?? url], [data.venue, status]);
    }
    case "verified":
      return phrases("good", "verified", [asObject(data.match).symbol], [data.evidence_tier ?? data.trust_tier]);
    case "error":
      return phrases("bad", "error", [data.message], [data.error_type]);
    case "signal_rejected":
      return phrases("caution", "rejected", [data.would_be_action, data.reason], [after("by", data.rejected_by)]);
    case "reconciliation": {
      const counts = ["matched", "unmatched", "errors"].map((name) => after(name, data[name]));
      const silent = after("silent edits:", listed(asList(data.silent_edits).map(plain)));
      return phrases(data.unmatched ? "caution" : "good", "reconciliation", [...counts, silent], [data.unit]);
    }
    case "seal":
      return phrases("quiet", "seal", [after("turn", data.turn), after("tree", asObject(data.git).tree, 12)]);
    case "anchor": {
      const where = data.anchor_kind === "git_local" ? "a commit, public only if it was pushed" : data.anchor_uri;
      return phrases("quiet", "anchor", [data.anchor_kind], [where]);
    }
    default:
      return phrases("quiet", clipped(plain(event.kind), 40) || "event", [data.status]);
  }
}

/** Empty for a time that no calendar has. */
export function timePhrase(ts: unknown): string {
  const date = new Date(typeof ts === "number" ? ts : Number.NaN);
  return Number.isNaN(date.getTime()) ? "" : `${date.toISOString().replace("T", " ").slice(0, -5)} UTC`;
}
