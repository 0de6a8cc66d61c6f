const NO_CHILDREN: readonly Node[] = [];

/** A named node, copied out of the parser's memory. Comments and punctuation are left out. */
export class Node {
  children = NO_CHILDREN;

  constructor(
    private readonly source: string,
    readonly type: string,
    /** Its role in its parent, or "". */
    readonly field: string,
    readonly start: number,
    readonly end: number,
    /** From 1. */
    readonly line: number,
    readonly endLine: number,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get(field: string): Node | undefined {
    for (const child of this.children) if (child.field === field) return child;
    return undefined;
  }

  all(field: string): Node[] {
    return this.children.filter((child) => child.field === field);
  }

  ofType(type: string): Node | undefined {
    return this.children.find((child) => child.type === type);
  }

  /** The keywords and modifiers that come before a child. */
  textBefore(child: Node): string {
    return this.source.slice(this.start, child.start);
  }

  /** What stands between two children, such as an operator. */
  textBetween(left: Node, right: Node): string {
    return this.source.slice(left.end, right.start).trim();
  }
}

export interface Syntax {
  root: Node;
  /** It has syntax errors, or nests deeper than `MAX_DEPTH`. */
  damaged: boolean;
}

/** Deeper nodes are left out, so that no walk can exhaust the stack. */
export const MAX_DEPTH = 500;
