import { plural } from "../../base/text.ts";
import type { Request, Requirement } from "../requirement.ts";
import { subjectOf } from "../subjects.ts";
import type { Ask, AskFailure, Reply } from "./ask.ts";
import { type Piece, partsOf, piecesOf, sizeOf, textOf } from "./pieces.ts";
import { EXAMPLES, INSTRUCTIONS, itemsOf, promptFor, SCHEMA, salvagedItems } from "./question.ts";
import { type DiscardReason, vetter } from "./vet.ts";

export const MAX_CALLS = 24;
const DEFAULT_CONTEXT_TOKENS = 4096;
/** Prose has about four. Paths and code have fewer. */
const BYTES_PER_TOKEN = 3;
const SMALLEST_PIECE_BYTES = 600;

export interface ProposalOptions {
  ask: Ask;
  /** Whether the session's edits or the code have exactly this name. */
  isKnown(name: string): boolean;
  /** What the rules extracted. */
  found: readonly Requirement[];
  /** The model's context, for prompt and answer together. */
  contextTokens?: number;
}

export interface PieceFailure {
  kind: string;
  cause: string;
  nextStep: string;
  /** The turns that the model did not read, or not to the end. */
  turns: number[];
}

export interface Proposal {
  /** New ones only, in the order of their turns. */
  requirements: Requirement[];
  /** The `unverifiable` entries of `found` whose words now have an assertion. */
  superseded: Requirement[];
  discarded: Partial<Record<DiscardReason, number>>;
  /** With any, the result is partial. */
  failures: PieceFailure[];
  /** Tokens are sums of what was reported, and absent if nothing was. `uncounted` calls are missing from them. */
  usage: { calls: number; uncounted: number; inputTokens?: number; outputTokens?: number };
}

const WRONG_SHAPE: AskFailure = {
  kind: "broken_json",
  cause: "The model's answer does not follow the schema.",
  nextStep: "Use a server and model that can follow a JSON schema.",
  lasting: false,
};

/** Asks a model for the requirements that the rules missed, and keeps those that the prompts bear out. */
export async function proposeRequirements(requests: readonly Request[], options: ProposalOptions): Promise<Proposal> {
  const { ask, isKnown, found, contextTokens = DEFAULT_CONTEXT_TOKENS } = options;
  const maxOutputTokens = Math.floor(contextTokens / 4);
  const room = (contextTokens - maxOutputTokens) * BYTES_PER_TOKEN - sizeOf(INSTRUCTIONS + JSON.stringify(EXAMPLES));
  const waiting = piecesOf(partsOf(requests), Math.max(room, SMALLEST_PIECE_BYTES));
  const requirements: Requirement[] = [];
  const discarded: Proposal["discarded"] = {};
  const failures: PieceFailure[] = [];
  const usage: Proposal["usage"] = { calls: 0, uncounted: 0 };

  for (let piece = waiting.shift(); piece; piece = waiting.shift()) {
    if (usage.calls === MAX_CALLS) {
      const cause = `The prompts need more than ${plural(MAX_CALLS, "call")}.`;
      const nextStep = "Add the requirements of the later turns by hand, or use a model with a larger context.";
      failures.push({ kind: "too_long", cause, nextStep, turns: turnsOf([piece, ...waiting]) });
      break;
    }
    const text = textOf(piece);
    const reply = await ask({
      system: INSTRUCTIONS,
      examples: EXAMPLES,
      prompt: promptFor(text),
      schema: SCHEMA,
      maxOutputTokens,
    });
    count(usage, reply);
    const items = "value" in reply ? itemsOf(reply.value) : salvagedItems(reply.text);
    const failure = "failure" in reply ? reply.failure : items ? undefined : WRONG_SHAPE;
    if (failure?.kind === "context_overflow" && sizeOf(text) > SMALLEST_PIECE_BYTES) {
      // The context is smaller than assumed, for the pieces to come as well.
      const smaller = Math.max(Math.ceil(sizeOf(text) * 0.6), SMALLEST_PIECE_BYTES);
      waiting.push(...[piece, ...waiting.splice(0)].flatMap((large) => piecesOf(large, smaller)));
      continue;
    }

    const vet = vetter([...new Set(piece.map(({ request }) => request))], isKnown);
    for (const item of items ?? []) {
      let result = vet(item);
      if (typeof result !== "string" && isListed(result, [...found, ...requirements])) result = "duplicate";
      if (typeof result === "string") discarded[result] = (discarded[result] ?? 0) + 1;
      else requirements.push(result);
    }
    if (failure) {
      const { lasting, ...told } = failure;
      failures.push({ ...told, turns: turnsOf([piece, ...(lasting ? waiting.splice(0) : [])]) });
    }
  }

  requirements.sort((a, b) => a.turn - b.turn);
  const superseded = found.filter(
    (old) => old.assertion.type === "unverifiable" && requirements.some((added) => shareWords(old, added)),
  );
  return { requirements, superseded, discarded, failures, usage };
}

function turnsOf(pieces: readonly Piece[]): number[] {
  return [...new Set(pieces.flat().map(({ request }) => request.turn))];
}

function count(total: Proposal["usage"], { usage }: Reply): void {
  total.calls++;
  if (usage.inputTokens === undefined || usage.outputTokens === undefined) total.uncounted++;
  for (const side of ["inputTokens", "outputTokens"] as const) {
    if (usage[side] !== undefined) total[side] = (total[side] ?? 0) + usage[side];
  }
}

function shareWords(a: Requirement, b: Requirement): boolean {
  const [first = "", second = ""] = [a, b].map(({ quote }) => quote.replace(/[\s`*]+/g, ""));
  return a.turn === b.turn && (first.includes(second) || second.includes(first));
}

/** What an assertion is about, without the place that narrows it. */
function topicOf({ assertion }: Requirement): string {
  return `${assertion.type} ${subjectOf(assertion)} ${assertion.type === "calls" ? assertion.caller : ""}`;
}

/** Where the rules read the same words about the same thing, their reading stands, even if it is the opposite one. */
function isListed(added: Requirement, listed: readonly Requirement[]): boolean {
  const alike = listed.filter((old) => topicOf(old) === topicOf(added));
  if (alike.some((old) => shareWords(old, added))) return true;
  const latest = alike.filter(({ turn }) => turn <= added.turn).sort((a, b) => b.turn - a.turn)[0];
  if (!latest || (latest.withdrawn && latest.withdrawn.turn <= added.turn)) return false;
  return !latest.assertion.negated === !added.assertion.negated;
}
