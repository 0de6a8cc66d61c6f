import { memoised } from "../../../base/collections.ts";
import { baseName, parentOf } from "../../../base/paths.ts";
import { firstFound } from "./helpers.ts";
import { below, fromWildcards, type Modules } from "./modules.ts";
import type { Resolver } from "./resolver.ts";
import type { Declared, SourceFile } from "./source-file.ts";
import { declaredValue, FOREIGN_VALUE, UNKNOWN_VALUE, type Value } from "./values.ts";

export function goModules(resolver: Resolver): Modules {
  const { index } = resolver;
  const roots = index.tree
    .paths()
    .filter((path) => baseName(path) === "go.mod")
    .flatMap((path) => {
      const name = /^\s*module\s+"?([^\s"]+)/m.exec(index.textOf(path) ?? "")?.[1];
      return name ? [{ name, folder: parentOf(path) }] : [];
    })
    .sort((a, b) => b.name.length - a.name.length);

  const definedIn = memoised((folder: string) =>
    memoised((name: string) => index.definitions(name, "go", index.sourcesIn(folder))),
  );
  const besides = ({ path, facts }: SourceFile, name: string): Declared[] =>
    definedIn(parentOf(path))(name).filter(({ file }) => file.facts.packageName === facts.packageName);

  const packageAt = memoised(
    (folder: string): Value => ({
      is: "namespace",
      member: (name) =>
        declaredValue(
          definedIn(folder)(name).filter(
            ({ isTopLevel, file }) => isTopLevel && !file.facts.packageName.endsWith("_test"),
          ),
        ),
    }),
  );

  function folderOf(specifier: string): string | undefined {
    const root = roots.find(({ name }) => `${specifier}/`.startsWith(`${name}/`));
    return root && below(root.folder, specifier.slice(root.name.length));
  }

  /** An imported package whose name is not that of its folder. */
  function packageCalled(file: SourceFile, name: string): Value | undefined {
    return firstFound(file.exported(""), (expression) => {
      const folder = folderOf(expression.slice(1));
      const sample =
        folder === undefined ? undefined : index.sourcesIn(folder).find((path) => /(?<!_test)\.go$/.test(path));
      return sample && packageNameOf(sample) === name ? packageAt(parentOf(sample)) : undefined;
    });
  }
  const packageNameOf = memoised((path: string) => /^package (\w+)/m.exec(index.textOf(path) ?? "")?.[1]);

  return {
    imported(_, specifier) {
      const folder = folderOf(specifier);
      if (folder !== undefined) return packageAt(folder);
      return roots.length || !/^[^/]*\./.test(specifier) ? FOREIGN_VALUE : UNKNOWN_VALUE;
    },
    inScope: (file, name) =>
      declaredValue(besides(file, name).filter(({ isTopLevel }) => isTopLevel)) ??
      fromWildcards(resolver, file, name) ??
      (PREDECLARED.test(name) ? undefined : packageCalled(file, name)) ??
      FOREIGN_VALUE,
    addedMembers: (type, name) =>
      type.isTopLevel ? besides(type.file, name).filter(({ fact }) => fact.ownerName === type.fact.name) : [],
  };
}

const PREDECLARED =
  /^(?:_|string|bool|byte|rune|error|u?int\d*|float\d+|len|cap|append|make|new|copy|delete|close|panic|min|max)$/;
