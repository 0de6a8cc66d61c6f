// What was asked for, as data that can be saved, edited and judged without a model.

/** `path` narrows a search to a file or folder, written in full or by its last parts. */
type Statement =
  /** A definition, field or parameter of that name. */
  | { type: "symbol_exists"; symbol: string; path?: string }
  /** Something other than a test uses it. */
  | { type: "has_inbound_edge"; symbol: string; path?: string }
  /** `caller` is a symbol or a file. */
  | { type: "calls"; caller: string; callee: string }
  | { type: "test_references"; symbol: string }
  /** Outside comments: in the body of `symbol`, or else in `path`, or else anywhere in the code. */
  | { type: "literal_in_body"; value: string; symbol?: string; path?: string }
  | { type: "file_exists"; path: string }
  | { type: "file_changed"; path: string }
  | { type: "file_untouched"; path: string; except?: string[] }
  | { type: "symbol_untouched"; symbol: string }
  | { type: "command_run"; command: string }
  | { type: "no_new_dependencies" }
  | { type: "unverifiable" };

export type Assertion = Statement & { negated?: boolean };

/** Words that a person typed, or a plan that they approved. */
export interface Request {
  turn: number;
  line: number;
  text: string;
  plan?: boolean;
}

export interface Requirement {
  /** A passage of the request, word for word. */
  quote: string;
  turn: number;
  line: number;
  /** `todo`: an item that the agent ticked. `model`: a model proposed the assertion. */
  source: "prompt" | "plan" | "todo" | "model";
  assertion: Assertion;
  /** The words suggest it rather than demand it, so it can land or be dropped, but is never absent. */
  tentative?: boolean;
  /**
   * The words only name it, and the turn's edits show that it was meant. A `name` that the project had before is existing
   * code, and is not listed. A `use` is listed in any case.
   */
  implied?: "name" | "use";
  /** It forbids a change: adding the thing if the assertion is negated, and else removing it. */
  prohibition?: boolean;
  /** The later request that took it back or replaced it. */
  withdrawn?: { turn: number; line: number; quote: string };
}
