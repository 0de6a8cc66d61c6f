// Walks one file with a language's rules, and keeps its definitions, scopes and uses.
import { type Definition, type Named, STEP, UNKNOWN } from "../facts.ts";
import type { EdgeKind, SymbolKind } from "../graph.ts";
import type { Node } from "../syntax/node.ts";
import { type Binding, Link, type Reference, Scope } from "./scope.ts";

export type Rule<Result> = (node: Node, file: Collector) => Result;

/** Rules by node type; a key may list several types. A node without a rule has its children visited. */
export interface Rules {
  /** Nodes that stand for a value or a type. */
  values: Record<string, Rule<Reference>>;
  statements: Record<string, Rule<void>>;
  /** A name that is assigned anywhere in a scope belongs to all of it. */
  hoists?: boolean;
  /** Members of the enclosing class can be named without a receiver. */
  implicitReceiver?: boolean;
  /** Runs last. */
  finish?(file: Collector): void;
}

export interface Draft extends Definition<Reference> {
  index: number;
  reference: string;
}

type Traits = Partial<Definition<Reference>>;

const tables = new WeakMap<Rules, Map<string, Rule<Reference>>>();

function tableOf(rules: Rules): Map<string, Rule<Reference>> {
  let table = tables.get(rules);
  if (table) return table;
  table = new Map();
  for (const [types, rule] of Object.entries(rules.values))
    for (const type of types.split(/\s+/)) table.set(type, rule);
  for (const [types, rule] of Object.entries(rules.statements)) {
    for (const type of types.split(/\s+/)) {
      table.set(type, (node, file) => {
        rule(node, file);
        return UNKNOWN;
      });
    }
  }
  tables.set(rules, table);
  return table;
}

export class Collector {
  readonly definitions: Draft[] = [];
  readonly uses: Link[] = [];
  readonly exports: Named<Reference>[] = [];
  readonly wildcards: Reference[] = [];
  readonly top = new Scope(undefined, -1);
  scope = this.top;
  /** The innermost named definition. */
  current: Draft | undefined;
  /** The innermost function, when it has a name. */
  returnsTo: Draft | undefined;
  /** The scope whose definitions are members of `current`, or the file's own. Those of any other are local. */
  memberScope: Scope | undefined = this.top;
  packageName = "";
  readonly #table: Map<string, Rule<Reference>>;
  readonly #defined = new Map<string, Draft>();

  constructor(readonly rules: Rules) {
    this.#table = tableOf(rules);
  }

  get isLocal(): boolean {
    return this.scope !== this.memberScope;
  }

  visit(node: Node | undefined): Reference {
    if (!node) return UNKNOWN;
    const rule = this.#table.get(node.type);
    if (rule) return rule(node, this);
    for (const child of node.children) this.visit(child);
    return UNKNOWN;
  }

  /** Visits the children, apart from those in the given fields. */
  visitChildren(node: Node | undefined, ...except: string[]): Reference[] {
    const references: Reference[] = [];
    for (const child of node?.children ?? []) if (!except.includes(child.field)) references.push(this.visit(child));
    return references;
  }

  /** A name, to be looked up from here. It is no use yet. */
  lookUp(name: string, at = Number.POSITIVE_INFINITY): Link {
    const link = new Link(undefined, name);
    link.scope = this.scope;
    link.at = at;
    return link;
  }

  name(node: Node, isType = false): Link {
    const link = this.lookUp(node.text, node.start);
    link.isType = isType;
    return this.use(link, node);
  }

  member(of: Reference, node: Node | undefined, name = node?.text): Reference {
    return node ? this.use(step(of, `.${name}`), node) : UNKNOWN;
  }

  use(link: Link, node: Node, kind: EdgeKind = "references"): Link {
    link.kind = kind;
    link.line = node.line;
    link.from = this.current?.index ?? -1;
    this.uses.push(link);
    return link;
  }

  /** Makes `node` a definition. A local one is bound in the current scope. */
  define(name: string, kind: SymbolKind, node: Node, traits: Traits = {}): Draft {
    const index = this.definitions.length;
    const draft: Draft = {
      index,
      reference: `#${index}`,
      name: /\s/.test(name) ? name.replace(/\s+/g, "") : name,
      kind,
      parent: traits.parent ?? this.current?.index ?? -1,
      startLine: traits.startLine ?? node.line,
      endLine: node.endLine,
      start: traits.start ?? node.start,
      end: node.end,
      visible: traits.visible ?? true,
      calledFromOutside: traits.calledFromOutside ?? false,
      local: traits.local ?? this.isLocal,
      value: traits.value,
      returns: traits.returns,
      bases: traits.bases,
      owner: traits.owner,
      ownerName: traits.ownerName,
      namespace: traits.namespace,
    };
    this.definitions.push(draft);
    if (draft.local && kind !== "method" && kind !== "field")
      this.bind(name, draft.reference, kind === "parameter" ? "parameter" : "definition");
    return draft;
  }

  /** For what assignment defines: the first assignment is the definition. */
  defineOnce(name: string, kind: SymbolKind, node: Node, traits: Traits = {}): Draft {
    const key = `${traits.parent ?? this.current?.index ?? -1} ${name}`;
    const draft = this.#defined.get(key) ?? this.define(name, kind, node, traits);
    this.#defined.set(key, draft);
    if (draft.value === undefined || draft.value === UNKNOWN) draft.value = traits.value;
    return draft;
  }

  /** A symbol if the function has a name, and otherwise only a variable. */
  parameter(name: Node | undefined, node: Node, value: Reference): void {
    if (!name) return;
    if (this.returnsTo && name.text !== "_") this.define(name.text, "parameter", node, { value, local: true });
    else this.bind(name.text, instance(value));
  }

  bind(name: string, reference: Reference, role: Binding["role"] = "variable", since = -1): void {
    this.scope.bind(name, { role, reference, since });
  }

  block<T>(walk: () => T): T {
    const { scope } = this;
    this.scope = new Scope(scope, scope.context);
    const result = walk();
    this.scope = scope;
    return result;
  }

  /** Walks with uses credited to `draft`, in the same scope. */
  within<T>(draft: Draft | undefined, walk: () => T): T {
    const { current } = this;
    this.current = draft ?? current;
    const result = walk();
    this.current = current;
    return result;
  }

  /** Walks a function, which has no `draft` if it is anonymous. */
  inFunction<T>(draft: Draft | undefined, walk: () => T): T {
    const { returnsTo } = this;
    this.returnsTo = draft;
    const result = this.within(draft, () => this.block(walk));
    this.returnsTo = returnsTo;
    return result;
  }

  /** Walks a class or the like, whose definitions are its members. */
  inContainer(draft: Draft | undefined, walk: () => void): void {
    const { scope, memberScope, returnsTo } = this;
    this.scope = new Scope(scope, draft && this.rules.implicitReceiver ? draft.index : scope.context);
    this.memberScope = this.scope;
    this.returnsTo = undefined;
    this.within(draft, walk);
    this.scope = scope;
    this.memberScope = memberScope;
    this.returnsTo = returnsTo;
  }
}

export function step(of: Reference, text: string): Link {
  if (of instanceof Link) of.continued = true;
  return new Link(of, text);
}

/** One of `STEP`, which leads nowhere from what is unknown. */
export function derive(of: Reference, text: (typeof STEP)[keyof typeof STEP]): Reference {
  return of === UNKNOWN && text !== STEP.wrapped ? UNKNOWN : new Link(of, text);
}

export function instance(of: Reference): Reference {
  return typeof of === "string" && of.length === 1 ? of : new Link(of, STEP.value);
}

/** Says what kind of use a name that was just visited is. */
export function usedAs(kind: EdgeKind, reference: Reference): Reference {
  if (!(reference instanceof Link)) return reference;
  if (reference.step === STEP.generic && reference.of) usedAs(kind, reference.of);
  else if (reference.kind) reference.kind = kind;
  return reference;
}

export function called(callee: Reference, kind: EdgeKind = "calls"): Reference {
  return derive(usedAs(kind, callee), STEP.result);
}

/** A URL is left out, since it may hold a password. */
export function moduleNamed(specifier: string): Reference {
  return /:\/\/|[\t\n\r]/.test(specifier) ? UNKNOWN : `@${specifier.replace(/\?.*/, "").replaceAll(" ", "%20")}`;
}

export const ignore = (): void => {};
export const scoped: Rule<void> = (node, file) => {
  file.block(() => {
    for (const child of node.children) file.visit(child);
  });
};
export const firstChild: Rule<Reference> = (node, file) => file.visitChildren(node)[0] ?? UNKNOWN;
export const lastChild: Rule<Reference> = (node, file) => file.visitChildren(node).at(-1) ?? UNKNOWN;
