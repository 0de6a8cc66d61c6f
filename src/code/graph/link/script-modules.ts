import { memoised } from "../../../base/collections.ts";
import { baseName, parentOf } from "../../../base/paths.ts";
import { MODULE_VALUE, wordsOf } from "../facts.ts";
import { fromWildcards, type Modules, ownedBy } from "./modules.ts";
import type { Resolver } from "./resolver.ts";
import { ScriptPaths } from "./script-paths.ts";
import type { SourceFile } from "./source-file.ts";
import { declaredValue, FOREIGN_VALUE, UNKNOWN_VALUE, type Value } from "./values.ts";

export function scriptModules(resolver: Resolver): Modules {
  const { index } = resolver;
  const paths = new ScriptPaths(index);

  function exportOf(file: SourceFile, name: string): Value | undefined {
    const values = file.exported(name).map((expression) => resolver.evaluate(file, expression));
    return declaredValue(values.flatMap((value) => (value.is === "declared" ? value.all : []))) ?? values[0];
  }

  const moduleOf = memoised((file: SourceFile): Value => {
    const module: Value = {
      is: "namespace",
      closed: true,
      member(name, seen) {
        const own = exportOf(file, name);
        if (own || name === MODULE_VALUE) return own;
        const whole = exportOf(file, MODULE_VALUE);
        if (name === "default") return whole ?? module;
        const found = whole ? resolver.member(whole, name, seen) : fromWildcards(resolver, file, name, seen);
        // While other modules are being searched too, a miss here must not end the search.
        return found ?? declaredValue(file.facts.damaged ? file.topLevel(name) : []);
      },
    };
    return module;
  });

  return {
    imported(from, specifier) {
      const path = paths.resolve(from.path, specifier);
      const file = path ? index.file(path) : undefined;
      return file ? moduleOf(file) : path === false ? FOREIGN_VALUE : UNKNOWN_VALUE;
    },
    inScope: (file, name) => declaredValue(file.topLevel(name)),
    addedMembers: (type, name) => ownedBy(resolver, type, type.file.named(name)),
    namesOf({ path }) {
      const stem = baseName(path).replace(/(?:\.d)?\.\w+$/, "");
      const names = [stem === "index" ? baseName(parentOf(path)) : stem, stem, ...paths.otherNamesOf(path)];
      return names.flatMap((name) => wordsOf(name).toSorted((a, b) => b.length - a.length)[0] ?? []);
    },
  };
}
