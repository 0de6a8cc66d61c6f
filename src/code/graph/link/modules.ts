import { firstFound } from "./helpers.ts";
import type { Resolver } from "./resolver.ts";
import type { Declared, SourceFile } from "./source-file.ts";
import { declaredValue, type Value } from "./values.ts";

/** How one family of languages finds a name that no local scope binds. */
export interface Modules {
  imported(file: SourceFile, specifier: string): Value;
  /** `context` is the class or module around the name, where that matters. */
  inScope(file: SourceFile, name: string, context: Declared | undefined): Value | undefined;
  /** A type's members that are declared outside its body. */
  addedMembers(type: Declared, name: string): Declared[];
  /** The declarations that together make one type. */
  partsOf?(type: Declared): readonly Declared[];
  /** Words of which a file must hold one to import this file. Only needed where an import can leave the name out. */
  namesOf?(file: SourceFile): string[];
}

/** A name from the modules that `file` imports or passes on whole. */
export function fromWildcards(
  resolver: Resolver,
  file: SourceFile,
  name: string,
  seen = new Set<SourceFile>(),
): Value | undefined {
  if (seen.has(file)) return undefined;
  seen.add(file);
  return firstFound(resolver.wildcardsOf(file), (module) => {
    const member = resolver.member(module, name, seen);
    return member?.is === "namespace" && member.assumed ? undefined : member;
  });
}

/** In Python and Rust, a module's members are its definitions and whatever it imports. */
export function definedOrImported(
  resolver: Resolver,
  file: SourceFile,
  name: string,
  seen?: Set<SourceFile>,
): Value | undefined {
  const imported = () =>
    firstFound(file.exported(name), (expression) => {
      const value = resolver.evaluate(file, expression);
      return value.is === "unknown" ? undefined : value;
    });
  return declaredValue(file.topLevel(name)) ?? imported() ?? fromWildcards(resolver, file, name, seen);
}

/** Those of `candidates` that are declared apart from `type` as its members. */
export function ownedBy(resolver: Resolver, type: Declared, candidates: readonly Declared[]): Declared[] {
  return candidates.filter((member) => member.fact.ownerName === type.fact.name && resolver.ownerOf(member) === type);
}

/** `path` below `folder`, with dots resolved. "" is the top. */
export function below(folder: string, path: string): string {
  const parts = folder ? folder.split("/") : [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}
