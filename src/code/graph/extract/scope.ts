import type { Expression, Named } from "../facts.ts";
import type { EdgeKind } from "../graph.ts";

/** An expression whose names are not looked up yet, since a declaration may come after its use. */
export type Reference = Expression | Link | RecordLiteral;

/** A step from another reference or, without `of`, a name. */
export class Link {
  /** Absent when it makes no edge. */
  kind: EdgeKind | undefined = undefined;
  line = 0;
  from = -1;
  scope: Scope | undefined = undefined;
  at = 0;
  isType = false;
  /** Something takes a member of it. */
  continued = false;
  binding: Binding | undefined = undefined;
  expression: Expression | undefined = undefined;

  constructor(
    readonly of: Reference | undefined,
    readonly step: string,
  ) {}
}

export class RecordLiteral {
  expression: Expression | undefined = undefined;

  constructor(readonly entries: Named<Reference>[]) {}
}

export interface Binding {
  /** Naming a `variable` or a `type-variable` is no use of anything, while naming an `alias` is a use of its target. */
  role: "variable" | "type-variable" | "parameter" | "definition" | "alias";
  reference: Reference;
  /** The offset from which it holds. */
  since: number;
  earlier?: Binding;
}

export class Scope {
  bindings: Map<string, Binding> | undefined;

  constructor(
    readonly outer: Scope | undefined,
    /** The class or module whose members can be named here without a receiver, or -1. */
    readonly context: number,
  ) {}

  bind(name: string, binding: Binding): void {
    this.bindings ??= new Map();
    binding.earlier = this.bindings.get(name);
    this.bindings.set(name, binding);
  }

  /** With `hoists`, a name that a scope binds anywhere hides the outer one everywhere in it. */
  find(name: string, at: number, isType: boolean, hoists: boolean): Binding | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.outer) {
      let first: Binding | undefined;
      for (let binding = scope.bindings?.get(name); binding; binding = binding.earlier) {
        if (isType && (binding.role === "variable" || binding.role === "parameter")) continue;
        if (binding.since <= at) return binding;
        first = binding;
      }
      if (first && hoists) return first;
    }
    return undefined;
  }
}
