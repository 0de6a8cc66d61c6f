import { groupBy, memoised } from "../../../base/collections.ts";
import { baseName, parentOf } from "../../../base/paths.ts";
import { firstFound, foldersAbove, nearness } from "./helpers.ts";
import { below, definedOrImported, type Modules } from "./modules.ts";
import type { Resolver } from "./resolver.ts";
import { FOREIGN_VALUE, UNKNOWN_VALUE, type Value } from "./values.ts";

export function pythonModules(resolver: Resolver): Modules {
  const { index } = resolver;
  const sources = [...index.languages.keys()].filter((path) => path.endsWith(".py"));
  /** Every module and package, as a path without an extension. */
  const stems = new Set(sources.flatMap((path) => [path.slice(0, -3), ...foldersAbove(path)]));
  const isPackage = (folder: string) => index.has(below(folder, "__init__.py"));
  const byName = groupBy(stems, baseName);

  const moduleAt: (stem: string) => Value | undefined = memoised((stem) => {
    if (!stems.has(stem)) return undefined;
    return {
      is: "namespace",
      member(name, seen) {
        const file = index.file(below(stem, "__init__.py")) ?? index.file(`${stem}.py`);
        return (file && definedOrImported(resolver, file, name, seen)) ?? moduleAt(below(stem, name));
      },
    };
  });

  return {
    imported(file, specifier) {
      const [, dots = "", dotted = ""] = /^(\.*)(.*)$/.exec(specifier) ?? [];
      const path = dotted.replaceAll(".", "/");
      if (dots) return moduleAt(below(file.path, "../".repeat(dots.length) + path)) ?? UNKNOWN_VALUE;
      // The search path is not known, so any folder that is no package may be on it.
      const namesakes = byName.get(dotted.replace(/\..*/, "")) ?? [];
      const roots = namesakes.filter((stem) => {
        const root = parentOf(stem);
        if (root && isPackage(root)) return false;
        return isPackage(stem) || foldersAbove(file.path).includes(root) || /(?:^|\/)(?:src|lib)$/.test(root);
      });
      roots.sort((a, b) => nearness(b, file.path) - nearness(a, file.path));
      return (
        firstFound(roots, (stem) => moduleAt(below(parentOf(stem), path))) ??
        (namesakes.length ? UNKNOWN_VALUE : FOREIGN_VALUE)
      );
    },
    inScope(file, name) {
      const isOpen = file.facts.damaged || resolver.wildcardsOf(file).some(({ is }) => is === "unknown");
      return definedOrImported(resolver, file, name) ?? (isOpen ? UNKNOWN_VALUE : FOREIGN_VALUE);
    },
    addedMembers: () => [],
  };
}
