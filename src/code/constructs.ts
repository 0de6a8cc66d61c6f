// The shape of a program's statements, the same in every language. It is plain data and outlives the syntax tree.

/** Offsets into the text. */
export interface Span {
  start: number;
  end: number;
}

export type Block = readonly Construct[];

interface Headed extends Span {
  /** The head is everything before the last nested block: attributes, signature, or callee and arguments. */
  headEnd: number;
  blocks: readonly Block[];
}

/** A named function, or a class or module. Its span includes its decorators and attributes. */
export interface Definition extends Headed {
  kind: "function" | "type";
  name: string;
}

/** Any other statement, with the blocks of its loops and closures. */
export interface Statement extends Headed {
  kind: "statement";
}

export interface Branch extends Span {
  kind: "branch";
  condition: Span;
  /** The body runs when the condition is false, as with `unless`. */
  negated: boolean;
  body: Block;
  otherwise: Block;
}

export interface Attempt extends Span {
  kind: "attempt";
  body: Block;
  /** Each `catch`, `except` or `rescue`. */
  handlers: readonly Statement[];
  /** `else` and `finally`. */
  rest: Block;
}

export type Construct = Definition | Statement | Branch | Attempt;

/** Anything nested deeper is left as one statement, which bounds recursion. */
export const MAX_DEPTH = 60;
