// The model only points: at a sentence, a kind and a name. Rules decide whether the sentence asks for that.
import { plainWords } from "../../integrity/words.ts";
import type { Assertion, Request, Requirement } from "../requirement.ts";
import type { IsKnown } from "./anchors.ts";
import { demandsOf } from "./demands.ts";
import { type Suggestion, suggestionOf } from "./question.ts";
import { quoteFinder, type Sentence } from "./sentences.ts";
import { supported } from "./support.ts";
import { isTentative } from "./words.ts";

/** In the order in which they are tried. */
export const DISCARD_REASONS = {
  malformed: "not in the form asked for",
  not_quoted: "quotes no prompt",
  uncheckable: "gives nothing to check",
  not_a_request: "quotes a question, a condition or a description",
  unknown_name: "names something found in neither the prompt nor the code",
  unrelated_name: "names something that its quote does not",
  wrong_polarity: "says the opposite of its quote",
  unsupported: "says more than its quote",
  duplicate: "already listed",
};

export type DiscardReason = keyof typeof DISCARD_REASONS;

const MAX_SENTENCES_PER_QUOTE = 50;

const OPPOSITES: readonly (readonly Suggestion["kind"][])[] = [
  ["define", "remove"],
  ["call", "stop_calling"],
  ["add_text", "remove_text"],
  ["create_file", "delete_file"],
  ["change_file", "leave_alone"],
];

function hasWordsOf(text: string, name: string): boolean {
  const words = new Set(plainWords(text));
  return plainWords(name).every((word) => words.has(word));
}

function judge(
  suggestion: Suggestion,
  sentence: Sentence,
  request: Request,
  isKnown: IsKnown,
): Assertion | DiscardReason {
  const { kind, name } = suggestion;
  if (kind === "other" || (kind !== "no_new_dependencies" && plainWords(name).length === 0)) return "uncheckable";
  if (sentence.aside || isTentative(sentence.text)) return "not_a_request";
  const demands = demandsOf(sentence.text);
  const assertion = supported(suggestion, sentence.text, demands, isKnown);
  if (assertion) return assertion;

  // It is discarded. The rest only finds the reason.
  if (demands.length === 0) return "not_a_request";
  if (kind !== "no_new_dependencies" && !hasWordsOf(sentence.text, name)) {
    return hasWordsOf(request.text, name) || isKnown(name) ? "unrelated_name" : "unknown_name";
  }
  const opposite = OPPOSITES.find((pair) => pair.includes(kind))?.find((other) => other !== kind);
  const flipped = demands.map((demand) => ({ ...demand, negated: !demand.negated }));
  const reversed =
    supported(suggestion, sentence.text, flipped, isKnown) ??
    (opposite && supported({ ...suggestion, kind: opposite }, sentence.text, demands, isKnown));
  return reversed ? "wrong_polarity" : "unsupported";
}

/** "Don't call it" forbids a new call. "Stop calling it" asks for the present ones to go. */
function isForbidden({ type, negated }: Assertion, { text }: Sentence): boolean {
  if (!negated || (type !== "calls" && type !== "literal_in_body")) return false;
  return demandsOf(text).some((demand) => demand.negated) && !/\b(?:stop|no longer|any ?more)\b/i.test(text);
}

/** A long request is in many pieces, and is indexed once. */
const indexed = new WeakMap<Request, ReturnType<typeof quoteFinder>>();

function finderFor(request: Request): ReturnType<typeof quoteFinder> {
  const finder = indexed.get(request) ?? quoteFinder(request.text);
  indexed.set(request, finder);
  return finder;
}

/** Vets the items of one answer against the requests that the model was shown. */
export function vetter(requests: readonly Request[], isKnown: IsKnown): (item: unknown) => Requirement | DiscardReason {
  const finders = requests.map((request) => ({ request, find: finderFor(request) }));
  const order = Object.keys(DISCARD_REASONS);
  return (item) => {
    const suggestion = suggestionOf(item);
    if (!suggestion) return "malformed";
    let reason: DiscardReason = "not_quoted";
    for (const { request, find } of finders) {
      for (const sentence of find(suggestion.quote).slice(0, MAX_SENTENCES_PER_QUOTE)) {
        const result = judge(suggestion, sentence, request, isKnown);
        if (typeof result !== "string") {
          const { turn, line } = request;
          const prohibition = isForbidden(result, sentence) && { prohibition: true };
          return { quote: sentence.text, turn, line, source: "model", assertion: result, ...prohibition };
        }
        if (order.indexOf(result) > order.indexOf(reason)) reason = result;
      }
    }
    return reason;
  };
}
