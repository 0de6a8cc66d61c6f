import { memoised } from "../../../base/collections.ts";
import { baseName, parentOf } from "../../../base/paths.ts";
import { firstFound, foldersAbove } from "./helpers.ts";
import { below, definedOrImported, type Modules, ownedBy } from "./modules.ts";
import type { Resolver } from "./resolver.ts";
import { FOREIGN_VALUE, UNKNOWN_VALUE, type Value } from "./values.ts";

/** Files whose submodules lie beside them, not in a folder of their name. */
const OWNS_ITS_FOLDER = /(?:^|\/)(?:lib|main|mod|build|(?:bin|tests|examples|benches)\/[^/]+)\.rs$/;
const STANDARD =
  /^(?:std|core|alloc|Option|Some|None|Result|Ok|Err|Vec|String|Box|Default|Clone|Copy|Debug|From|Into)$/;

export function rustModules(resolver: Resolver): Modules {
  const { index } = resolver;
  const crates = new Map<string, string>();
  /** With other keys of the manifests, which does no harm: a name in scope is found first. */
  const dependencies = new Set<string>();
  for (const path of index.tree.paths().filter((file) => baseName(file) === "Cargo.toml")) {
    const manifest = index.textOf(path) ?? "";
    const setting = (table: string, key: string) =>
      new RegExp(`^\\[${table}\\]\\n(?:[^[\\n].*\\n|\\n)*?${key}\\s*=\\s*"([^"]+)"`, "m").exec(manifest)?.[1];
    for (const [, key = ""] of manifest.matchAll(/^([\w-]+)(?:\.workspace)?\s*=/gm))
      dependencies.add(key.replaceAll("-", "_"));
    const name = setting("lib", "name") ?? setting("package", "name");
    if (name) crates.set(name.replaceAll("-", "_"), below(parentOf(path), setting("lib", "path") ?? "src/lib.rs"));
  }
  const existing = (paths: readonly string[]) => paths.filter((path) => index.has(path));
  const rootsIn = (folder: string) => existing([below(folder, "lib.rs"), below(folder, "main.rs")]);

  function parentsOf(path: string): string[] {
    const folder = parentOf(baseName(path) === "mod.rs" ? parentOf(path) : path);
    return [...existing([below(folder, "mod.rs"), `${folder}.rs`]), ...rootsIn(folder)];
  }

  /** A folder with both a library and a program has two roots, and either may own a module. */
  function moduleOf(paths: readonly string[]): Value {
    if (paths.length === 0) return UNKNOWN_VALUE;
    return {
      is: "namespace",
      member: (name, seen) =>
        firstFound(paths, (path) => {
          if (name === "super") return moduleOf(parentsOf(path));
          const file = index.file(path);
          return file && definedOrImported(resolver, file, name, seen);
        }),
    };
  }

  const namesakes = memoised((name: string) => index.definitions(name, "rust").filter(({ fact }) => fact.owner));

  return {
    imported({ path }, name) {
      const folders = [path.slice(0, -3), ...(OWNS_ITS_FOLDER.test(path) ? [parentOf(path)] : [])];
      return moduleOf(
        existing(folders.flatMap((folder) => [below(folder, `${name}.rs`), below(folder, `${name}/mod.rs`)])).slice(-1),
      );
    },
    inScope(file, name) {
      const { path } = file;
      if (name === "self") return moduleOf([path]);
      if (name === "super") return moduleOf(parentsOf(path));
      if (name === "crate") {
        const isRoot = OWNS_ITS_FOLDER.test(path) && baseName(path) !== "mod.rs";
        const roots =
          foldersAbove(path)
            .map(rootsIn)
            .find(({ length }) => length) ?? [];
        return moduleOf(isRoot ? [path, ...roots] : roots);
      }
      const crate = crates.get(name);
      return (
        definedOrImported(resolver, file, name) ??
        (crate ? moduleOf([crate]) : STANDARD.test(name) || dependencies.has(name) ? FOREIGN_VALUE : undefined)
      );
    },
    addedMembers: (type, name) => (type.fact.kind === "function" ? [] : ownedBy(resolver, type, namesakes(name))),
  };
}
