// Java, C# and Ruby, where a definition is found by its full name, in whatever file it is.

import { groupBy, memoised } from "../../../base/collections.ts";
import { GLOBAL_USING } from "../facts.ts";
import { firstFound } from "./helpers.ts";
import { fromWildcards, type Modules } from "./modules.ts";
import type { Resolver } from "./resolver.ts";
import type { Declared, Family } from "./source-file.ts";
import { declaredValue, type Value } from "./values.ts";

export function namespaceModules(resolver: Resolver, family: Family): Modules {
  const byFullName = memoised((name: string) =>
    groupBy(
      resolver.index.definitions(name, family).filter(({ fact }) => !fact.local),
      ({ fullName }) => fullName,
    ),
  );
  const inside = (prefix: string, name: string) => byFullName(name).get(prefix ? `${prefix}.${name}` : name) ?? [];

  const sharers = memoised((language: Family) =>
    language === "c-sharp" ? resolver.index.users(GLOBAL_USING, language) : [],
  );

  function namespace(prefix: string): Value {
    // By convention Java's packages are in lower case and its types are not, which spares a search for each part.
    const member = (name: string) =>
      (family === "java" && /^[a-z]/.test(name) ? undefined : declaredValue(inside(prefix, name))) ??
      namespace(prefix ? `${prefix}.${name}` : name);
    return { is: "namespace", assumed: true, member };
  }

  return {
    imported: () => namespace(""),
    inScope(file, name, context) {
      const around: Declared[] = [];
      for (let outer = context; outer; outer = outer.parent) around.push(outer);
      const types = around.filter(
        ({ fact }) => fact.kind === "class" || fact.kind === "type" || fact.kind === "module",
      );
      const member = firstFound(family === "ruby" && !/^[A-Z]/.test(name) ? types.slice(0, 1) : types, (type) => {
        const found = resolver.member({ is: "declared", all: [type] }, name);
        // A constructor has the name of its class.
        return found?.is === "declared" &&
          found.all.every(({ parent }) => parent?.fact.name === name) &&
          family !== "ruby"
          ? undefined
          : found;
      });
      if (member) return member;
      const parts = (around.at(-1)?.fact.namespace ?? file.facts.packageName).split(".");
      const prefixes = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("."));
      const near = firstFound(family === "java" ? prefixes.slice(0, 1) : [...prefixes, ""], (prefix) =>
        declaredValue(inside(prefix, name)),
      );
      return (
        near ??
        firstFound([file, ...sharers(family)], (importer) => fromWildcards(resolver, importer, name)) ??
        namespace(name)
      );
    },
    addedMembers: (type, name) => (family === "java" ? [] : inside(type.fullName, name)),
    partsOf: (type) => (family === "java" ? [type] : (byFullName(type.fact.name).get(type.fullName) ?? [type])),
  };
}
