// Works out what an expression stands for, by following definitions, types and imports.

import { memoised } from "../../../base/collections.ts";
import { wordSet } from "../../../base/text.ts";
import { type Expression, FOREIGN, GLOBAL, MODULE_VALUE, STEP } from "../facts.ts";
import type { FileIndex } from "../file-index.ts";
import { goModules } from "./go-modules.ts";
import { firstFound } from "./helpers.ts";
import type { Modules } from "./modules.ts";
import { namespaceModules } from "./namespace-modules.ts";
import { pythonModules } from "./python-modules.ts";
import { rustModules } from "./rust-modules.ts";
import { scriptModules } from "./script-modules.ts";
import type { Declared, Family, SourceFile } from "./source-file.ts";
import { declaredValue, FOREIGN_VALUE, UNKNOWN_VALUE, type Value } from "./values.ts";

const MODULES = {
  script: scriptModules,
  python: pythonModules,
  go: goModules,
  rust: rustModules,
  java: namespaceModules,
  "c-sharp": namespaceModules,
  ruby: namespaceModules,
};

/** A collection's methods that give an element, and those that give a collection of the same. */
const GIVES_ELEMENT = wordSet("get find findLast at pop shift first last next orElseThrow First FirstOrDefault Single");
const GIVES_COLLECTION = wordSet(
  "filter slice sort toSorted reverse concat values iter iter_mut into_iter stream Where ToList",
);
/** Rust's methods that take off a wrapper, which types here have lost already. */
const UNWRAPS = wordSet(
  "unwrap expect clone as_ref as_mut lock borrow borrow_mut context with_context map_err ok ok_or",
);
const CONSTRUCTORS = ["__init__", "initialize"];
const MAX_DEPTH = 150;

export class Resolver {
  readonly modulesOf: (family: Family) => Modules = memoised((family) => MODULES[family](this, family));
  readonly #wildcards = new Map<SourceFile, readonly Value[]>();
  #depth = 0;

  constructor(readonly index: FileIndex) {}

  evaluate(file: SourceFile, expression: Expression): Value {
    const known = file.values.get(expression);
    if (known) return known;
    if (this.#depth > MAX_DEPTH) return UNKNOWN_VALUE;
    // What is defined by way of itself is unknown.
    file.values.set(expression, UNKNOWN_VALUE);
    this.#depth++;
    const space = expression.lastIndexOf(" ");
    const value =
      space < 0
        ? this.#root(file, expression)
        : this.#step(this.evaluate(file, expression.slice(0, space)), expression.slice(space + 1), file);
    this.#depth--;
    file.values.set(expression, value);
    return value;
  }

  /** The modules whose every name a file imports or passes on. */
  wildcardsOf(file: SourceFile): readonly Value[] {
    let values = this.#wildcards.get(file);
    if (!values) {
      this.#wildcards.set(file, []);
      values = file.facts.wildcards.map((expression) => this.evaluate(file, expression));
      this.#wildcards.set(file, values);
    }
    return values;
  }

  /** Undefined unless it is known to be there. */
  member(of: Value, name: string, seen = new Set<SourceFile>()): Value | undefined {
    const value = this.held(of);
    if (value.is === "namespace") return value.member(name, seen);
    if (value.is !== "declared") return undefined;
    const visited = new Set<Declared>();
    return merged(value.all.map((declared) => this.#memberOf(declared, name, visited)));
  }

  /** What variables and aliases hold, and any other value as it is. */
  held(value: Value, depth = 0): Value {
    if (value.is !== "declared") return value;
    if (depth > 20) return UNKNOWN_VALUE;
    if (!value.all.some(standsForAnother)) return value;
    const contents = value.all.map((declared): Value => {
      const { file, fact } = declared;
      if (!standsForAnother(declared)) return { is: "declared", all: [declared] };
      return fact.value ? this.held(this.evaluate(file, fact.value), depth + 1) : UNKNOWN_VALUE;
    });
    return merged(contents) ?? UNKNOWN_VALUE;
  }

  basesOf({ file, fact }: Declared): Value[] {
    return fact.bases?.map((base) => this.held(this.evaluate(file, base))) ?? [];
  }

  /** The type that it is a member of. */
  ownerOf({ file, fact, parent }: Declared): Declared | undefined {
    const owner = fact.owner ? this.evaluate(file, fact.owner) : undefined;
    return owner ? (owner.is === "declared" ? owner.all[0] : undefined) : parent;
  }

  /** Every type that it inherits from, and whether that is all of them. */
  ancestry(declared: Declared): { ancestors: Set<Declared>; complete: boolean } {
    const ancestors = new Set([declared]);
    let complete = true;
    for (const type of ancestors) {
      for (const base of this.basesOf(type)) {
        if (base.is === "declared") for (const part of base.all) ancestors.add(part);
        else complete = false;
      }
    }
    ancestors.delete(declared);
    return { ancestors, complete };
  }

  #memberOf(declared: Declared, name: string, visited: Set<Declared>): Value | undefined {
    if (visited.has(declared) || visited.size > MAX_DEPTH) return undefined;
    visited.add(declared);
    const { file, fact } = declared;
    const modules = this.modulesOf(file.family);
    const own = declared.members(name);
    if (own.length) return declaredValue(own);
    const isType = fact.kind === "class" || fact.kind === "type" || fact.kind === "module";
    const added = isType || fact.kind === "function" ? declaredValue(modules.addedMembers(declared, name)) : undefined;
    if (added) return added;
    const bases = (modules.partsOf?.(declared) ?? [declared]).flatMap((part) => this.basesOf(part));
    if (fact.value && isType) bases.push(this.evaluate(file, fact.value));
    const inherited = (base: Value) =>
      base.is === "declared"
        ? merged(base.all.map((part) => this.#memberOf(part, name, visited)))
        : this.member(base, name);
    return fact.kind === "type" ? merged(bases.map(inherited)) : firstFound(bases, inherited);
  }

  #root(file: SourceFile, root: string): Value {
    const modules = this.modulesOf(file.family);
    const rest = root.slice(1);
    const declared = rest ? file.declared[Number(rest)] : undefined;
    switch (root[0]) {
      case "#":
        return declared ? { is: "declared", all: [declared] } : UNKNOWN_VALUE;
      case "@":
        return modules.imported(file, rest.replaceAll("%20", " "));
      case GLOBAL:
        return modules.imported(file, "");
      case "$":
        return { is: "namespace", member: (name) => modules.inScope(file, name, declared) };
      case "{": {
        const entries = file.facts.records[Number(rest)] ?? [];
        return {
          is: "namespace",
          member: (name) =>
            firstFound(entries, ([key, value]) => (key === name ? this.#entry(file, name, value) : undefined)),
        };
      }
      default:
        return root === FOREIGN ? FOREIGN_VALUE : UNKNOWN_VALUE;
    }
  }

  /** An object's key is a name of its own, so it may lead only to a definition with that name. */
  #entry(file: SourceFile, name: string, expression: Expression): Value {
    const value = this.evaluate(file, expression);
    if (value.is !== "declared" || value.all.every(({ fact }) => fact.name === name && fact.kind !== "parameter"))
      return value;
    const held = this.held(value);
    return { is: "namespace", member: (key, seen) => this.member(held, key, seen) };
  }

  #step(of: Value, step: string, file: SourceFile): Value {
    const name = step.slice(1);
    if (step === STEP.wrapped) return { is: "wrapped", inner: of };
    if (step[0] === "=") return this.#argument(of, name, file);
    const value = this.held(of);
    switch (step) {
      case STEP.value:
        return value;
      case STEP.generic:
        return value.is === "foreign" ? UNKNOWN_VALUE : value;
      case STEP.element:
        return value.is === "wrapped" ? this.held(value.inner) : UNKNOWN_VALUE;
      case STEP.result:
        return this.#result(value);
      case STEP.base:
        return (value.is === "declared" && merged(value.all.flatMap((type) => this.basesOf(type)))) || UNKNOWN_VALUE;
    }
    const member = this.member(value, name);
    if (member) return member;
    if (file.family === "rust" && UNWRAPS.has(name)) return { is: "wrapped", inner: value };
    if (value.is === "wrapped" && GIVES_ELEMENT.has(name)) return value;
    if (value.is === "wrapped" && GIVES_COLLECTION.has(name)) return { is: "wrapped", inner: value };
    const isForeign = value.is === "foreign" || value.is === "wrapped" || (value.is === "namespace" && value.closed);
    return isForeign ? FOREIGN_VALUE : UNKNOWN_VALUE;
  }

  #result(callee: Value): Value {
    if (callee.is === "wrapped") return this.held(callee.inner);
    const whole = callee.is === "namespace" && callee.closed ? this.member(callee, MODULE_VALUE) : undefined;
    const value = whole ? this.held(whole) : callee;
    if (value.is !== "declared") return UNKNOWN_VALUE;
    const results = value.all.map((declared): Value => {
      const { file, fact } = declared;
      if (fact.kind === "class" || fact.kind === "type") return { is: "declared", all: [declared] };
      return fact.returns ? this.held(this.evaluate(file, fact.returns)) : UNKNOWN_VALUE;
    });
    return merged(results) ?? UNKNOWN_VALUE;
  }

  /** A named argument is a function's parameter, or a type's field or constructor's parameter. */
  #argument(callee: Value, name: string, file: SourceFile): Value {
    const value = this.held(callee);
    const constructors = CONSTRUCTORS.flatMap((key) =>
      file.family === "python" || file.family === "ruby" ? (this.member(value, key) ?? []) : [],
    );
    const functions = [value, ...constructors].flatMap((part) => (part.is === "declared" ? part.all : []));
    const parameters = functions.flatMap(({ children }) =>
      children.filter(({ fact }) => fact.kind === "parameter" && fact.name === name),
    );
    const found = declaredValue(parameters) ?? (value.is === "declared" ? this.member(value, name) : undefined);
    if (found) return found;
    // In a Go literal of a named map type, the key is a constant.
    if (file.family === "go" && value.is !== "foreign") {
      const constant = this.evaluate(file, `$ .${name}`);
      if (constant.is === "declared" && constant.all[0]?.fact.kind === "constant") return constant;
    }
    return value.is === "foreign" ? FOREIGN_VALUE : UNKNOWN_VALUE;
  }
}

/** A variable, a getter or an alias. Go's named types have methods of their own, so they are none. */
function standsForAnother({ fact, children, file }: Declared): boolean {
  if (fact.kind === "type") return fact.value !== undefined && file.family !== "go";
  if (fact.kind === "class" || fact.kind === "module") return false;
  if (fact.kind === "function" || fact.kind === "method") return fact.value !== undefined;
  // An object literal is its own type.
  return !children.length || (fact.value !== undefined && !fact.bases);
}

/** All the definitions among `values`, or else the first that says anything. */
function merged(values: readonly (Value | undefined)[]): Value | undefined {
  if (values.length === 1) return values[0];
  const all = new Set(values.flatMap((value) => (value?.is === "declared" ? value.all : [])));
  return declaredValue([...all]) ?? values.find((value) => value && value.is !== "unknown");
}
