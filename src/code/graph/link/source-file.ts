// A file's facts, in the form that linking needs.

import { groupBy } from "../../../base/collections.ts";
import type { ParsedLanguage } from "../../languages.ts";
import { type Definition, type Expression, type FileFacts, lastName, NUMBERS_PER_USE, USE_KINDS } from "../facts.ts";
import type { CodeSymbol, EdgeKind } from "../graph.ts";
import type { Value } from "./values.ts";

const SEARCHES_BEFORE_INDEXING = 4;

/** Languages whose files can use each other's definitions. */
export type Family = Exclude<ParsedLanguage, "typescript" | "tsx" | "javascript"> | "script";

export function familyOf(language: ParsedLanguage): Family {
  return language === "typescript" || language === "tsx" || language === "javascript" ? "script" : language;
}

export interface Use {
  file: SourceFile;
  expression: Expression;
  kind: EdgeKind;
  from: Declared | undefined;
  line: number;
}

export class Declared {
  parent: Declared | undefined;
  readonly children: Declared[] = [];

  constructor(
    readonly file: SourceFile,
    readonly fact: Definition,
    readonly index: number,
  ) {}

  get qualifiedName(): string {
    return [this.parent?.qualifiedName, this.fact.ownerName, this.fact.name].filter(Boolean).join(".");
  }

  /** With its package or namespace. */
  get fullName(): string {
    return [this.parent?.fullName, this.fact.namespace, this.fact.name].filter(Boolean).join(".");
  }

  get isTopLevel(): boolean {
    return !this.parent && !this.fact.local && !this.fact.owner;
  }

  get isExported(): boolean {
    const { visible, local, kind } = this.fact;
    return visible && (!local || kind === "parameter") && (this.parent?.isExported ?? true);
  }

  /** It is a member that a base class or an interface could declare too. */
  get mayOverride(): boolean {
    const { kind, visible, local } = this.fact;
    // Only in these languages does `private` rule it out.
    const isSealed = !visible && /^(?:script|java|c-sharp|go)$/.test(this.file.family);
    return this.parent?.fact.kind === "class" && !local && !isSealed && kind !== "class";
  }

  members(name: string): Declared[] {
    return this.file.named(name).filter(({ parent, fact }) => parent === this && !fact.local && !fact.owner);
  }

  /** The same for the same definition in another revision. Only namesakes are numbered. */
  get id(): string {
    const { qualifiedName, fact, file } = this;
    const rank = file.rankOf(this);
    return `${file.path}#${qualifiedName}:${fact.kind}${rank ? `~${rank + 1}` : ""}`;
  }

  toSymbol(calledFromOutside: boolean): CodeSymbol {
    const { kind, name, startLine, endLine } = this.fact;
    const { id, qualifiedName, isExported: exported } = this;
    return { id, kind, name, qualifiedName, path: this.file.path, startLine, endLine, exported, calledFromOutside };
  }
}

export class SourceFile {
  readonly declared: readonly Declared[];
  readonly family: Family;
  /** What each expression was found to stand for. */
  readonly values = new Map<Expression, Value>();
  #byName: Map<string, Declared[]> | undefined;
  #ranks: number[] | undefined;
  #usesByName: Map<string, Use[]> | undefined;
  #searches = 0;
  #exports: Map<string, FileFacts["exports"]> | undefined;

  constructor(
    readonly path: string,
    readonly language: ParsedLanguage,
    readonly facts: FileFacts,
  ) {
    this.family = familyOf(language);
    this.declared = facts.definitions.map((fact, index) => new Declared(this, fact, index));
    for (const declared of this.declared) {
      declared.parent = declared.fact.parent < 0 ? undefined : this.declared[declared.fact.parent];
      declared.parent?.children.push(declared);
    }
  }

  named(name: string): readonly Declared[] {
    this.#byName ??= groupBy(this.declared, ({ fact }) => fact.name);
    return this.#byName.get(name) ?? [];
  }

  topLevel(name: string): Declared[] {
    return this.named(name).filter(({ isTopLevel }) => isTopLevel);
  }

  exported(name: string): Expression[] {
    this.#exports ??= groupBy(this.facts.exports, ([key]) => key);
    return this.#exports.get(name)?.map(([, expression]) => expression) ?? [];
  }

  /** How many earlier definitions have the same qualified name and kind. */
  rankOf({ index }: Declared): number {
    if (!this.#ranks) {
      const counts = new Map<string, number>();
      this.#ranks = this.declared.map(({ qualifiedName, fact }) => {
        const key = `${qualifiedName}:${fact.kind}`;
        const rank = counts.get(key) ?? 0;
        counts.set(key, rank + 1);
        return rank;
      });
    }
    return this.#ranks[index] ?? 0;
  }

  /** The uses whose expression passes `test`. */
  uses(test: (expression: Expression) => boolean): Use[] {
    const { uses, expressions } = this.facts;
    const wanted = expressions.map(test);
    const found: Use[] = [];
    for (let at = 0; at < uses.length; at += NUMBERS_PER_USE) {
      const index = uses[at] ?? 0;
      if (!wanted[index]) continue;
      const from = uses[at + 2] ?? -1;
      const [expression = "", kind = "references"] = [expressions[index], USE_KINDS[uses[at + 1] ?? 0]];
      found.push({
        file: this,
        expression,
        kind,
        from: from < 0 ? undefined : this.declared[from],
        line: uses[at + 3] ?? 0,
      });
    }
    return found;
  }

  /** Uses of a local definition are filed under its expression, such as `#3`. */
  usesOf(name: string): readonly Use[] {
    if (!this.#usesByName && this.#searches++ < SEARCHES_BEFORE_INDEXING) {
      return this.uses((expression) => expression.endsWith(name) && (lastName(expression) ?? expression) === name);
    }
    this.#usesByName ??= groupBy(
      this.uses(() => true),
      ({ expression }) => lastName(expression) ?? expression,
    );
    return this.#usesByName.get(name) ?? [];
  }
}
