// Turns uses into edges. Only the files that mention a name are looked at to answer a question about it.

import { groupBy, memoised } from "../../../base/collections.ts";
import { parentOf } from "../../../base/paths.ts";
import { type Expression, lastName, MODULE_VALUE, OWN_FOLDER, WHOLE_MODULE } from "../facts.ts";
import type { Edge, EdgeKind } from "../graph.ts";
import { nearness } from "./helpers.ts";
import { NameMatcher } from "./name-matcher.ts";
import type { Resolver } from "./resolver.ts";
import type { Declared, Family, SourceFile, Use } from "./source-file.ts";

export interface Link {
  use: Use;
  to: Declared;
  kind: EdgeKind;
  resolution: Edge["resolution"];
}

export class Linker {
  readonly #matcher: NameMatcher;
  readonly #byName = memoised((family: Family) => memoised((name: string) => this.#linkName(name, family)));
  readonly #defaults = memoised((file: SourceFile) =>
    groupBy(
      file.usesOf("default").flatMap((use) => this.#resolved(use)),
      ({ to }) => to,
    ),
  );
  readonly #renamesOf = memoised((family: Family) => memoised((name: string) => this.#findRenames(name, family)));
  readonly #wholeUses = memoised((family: Family) =>
    this.resolver.index.users(WHOLE_MODULE, family).flatMap((file) => file.usesOf(WHOLE_MODULE)),
  );

  constructor(private readonly resolver: Resolver) {
    this.#matcher = new NameMatcher(resolver);
  }

  to(target: Declared): Link[] {
    const { file, fact } = target;
    const links = file
      .usesOf(`#${target.index}`)
      .flatMap((use) => this.#resolved(use))
      .filter(({ to }) => to === target);
    // Only where arguments can be named is a parameter used outside its function.
    if (fact.kind === "parameter" && !/^(?:python|ruby|c-sharp)$/.test(file.family)) return links;
    const names = new Set([fact.name]);
    const importers = new Set<SourceFile>();
    const exporters = new Set<SourceFile>();
    const renames = (name: string) =>
      name === fact.name ? [file, ...this.#renamesOf(file.family)(name)] : this.#renamesOf(file.family)(name);
    const follow = (exporter: SourceFile) => {
      for (const [name, expression] of exporter.facts.exports) {
        const isRename = name !== (lastName(expression) ?? fact.name) || name === "default";
        if (!isRename || !this.#leadsTo(exporter, expression, target)) continue;
        if (name !== "default" && name !== MODULE_VALUE) names.add(name);
        else if (!exporters.has(exporter)) {
          exporters.add(exporter);
          for (const importer of this.#importersOf(exporter)) {
            importers.add(importer);
            follow(importer);
          }
        }
      }
    };
    if (target.isTopLevel || file.family === "rust") for (const name of names) renames(name).forEach(follow);
    for (const name of names)
      if (name !== "default") links.push(...(this.#byName(file.family)(name).get(target) ?? []));
    for (const importer of importers) links.push(...(this.#defaults(importer).get(target) ?? []));
    if (file.family === "script" && target.isTopLevel && target.isExported)
      links.push(...this.#throughWholeModules(target, names));
    return links;
  }

  /** The links of the uses in a definition, and in those inside it. */
  from(source: Declared): Link[] {
    const isInside = (declared: Declared | undefined): boolean =>
      declared !== undefined && (declared === source || isInside(declared.parent));
    const uses = source.file.uses(() => true).filter(({ from }) => isInside(from));
    const resolved = uses.map((use) => this.#resolved(use));
    const open = uses.filter((use) => this.#matcher.isOpen(use));
    this.resolver.index.expect([...new Set(open.flatMap(({ expression }) => lastName(expression) ?? []))]);
    return [
      ...resolved.flat(),
      ...open.flatMap((use) => this.#matcher.nearest(use).map((to) => link(use, to, "name-only"))),
    ];
  }

  #linkName(name: string, family: Family): Map<Declared, Link[]> {
    const uses = this.resolver.index.users(name, family).flatMap((file) => file.usesOf(name));
    const open = uses.filter((use) => this.#matcher.isOpen(use));
    const guesses = open.flatMap((use) => this.#matcher.nearest(use).map((to) => link(use, to, "name-only")));
    const links = groupBy([...uses.flatMap((use) => this.#resolved(use)), ...guesses], ({ to }) => to);
    // The bound on guesses must not make a definition look unused.
    const reached = new Set(guesses.map(({ to }) => to));
    for (const [to, candidates] of this.#matcher.crowdedOut(open)) {
      if (reached.has(to)) continue;
      const nearest = candidates.reduce((best, use) =>
        nearness(use.file.path, to.file.path) > nearness(best.file.path, to.file.path) ? use : best,
      );
      links.set(to, [...(links.get(to) ?? []), link(nearest, to, "name-only")]);
    }
    return links;
  }

  #resolved(use: Use): Link[] {
    const value = this.resolver.evaluate(use.file, use.expression);
    if (value.is !== "declared") return [];
    // A Ruby module may be opened in every file of a project.
    const targets = new Set(value.all.every(({ fact }) => fact.kind === "module") ? value.all.slice(0, 1) : value.all);
    // In `const api = { save }`, a call of `api.save` is also a call of `save`.
    for (const { file, fact } of use.kind === "calls" ? targets : []) {
      const same =
        fact.value && lastName(fact.value) === lastName(use.expression)
          ? this.resolver.evaluate(file, fact.value)
          : undefined;
      if (same?.is === "declared")
        for (const original of same.all) if (original.fact.name === fact.name) targets.add(original);
    }
    const callable = [...targets].filter(({ fact }) => fact.kind !== "type");
    return (use.kind === "calls" && callable.length ? callable : [...targets]).map((to) => link(use, to, "resolved"));
  }

  #leadsTo(file: SourceFile, expression: Expression, target: Declared): boolean {
    const value = this.resolver.evaluate(file, expression);
    return value.is === "declared" && value.all.includes(target);
  }

  /** The files that pass something of this name on under another. */
  #findRenames(name: string, family: Family): SourceFile[] {
    return this.resolver.index
      .users(name, family)
      .filter(({ facts }) => facts.exports.some(([key, expression]) => key !== name && lastName(expression) === name));
  }

  /** The files that may import a file's default export, which they can do without its name. */
  #importersOf(file: SourceFile): SourceFile[] {
    const { index } = this.resolver;
    const named = (this.resolver.modulesOf(file.family).namesOf?.(file) ?? []).flatMap((word) =>
      index.users(word, file.family),
    );
    return /(?:^|\/)index\.[^/]+$/.test(file.path)
      ? [...named, ...index.users(OWN_FOLDER, file.family).filter(({ path }) => path.startsWith(parentOf(file.path)))]
      : named;
  }

  /** `import * as all`, with `all` then used as a value, may reach any export. */
  #throughWholeModules(target: Declared, names: ReadonlySet<string>): Link[] {
    const reaches = ({ file, expression }: Use) => {
      const module = this.resolver.evaluate(file, expression.slice(0, -` .${WHOLE_MODULE}`.length));
      return [...names, MODULE_VALUE].some((name) => {
        const value = this.resolver.member(module, name);
        return value?.is === "declared" && value.all.includes(target);
      });
    };
    return this.#wholeUses("script")
      .filter(reaches)
      .map((use) => link(use, target, "name-only"));
  }
}

function link(use: Use, to: Declared, resolution: Link["resolution"]): Link {
  const { kind } = to.fact;
  // Whether `Thing()` builds, converts or calls shows only once `Thing` is known.
  if (use.kind === "calls" && kind === "class" && use.file.family !== "script")
    return { use, to, kind: "constructs", resolution };
  return { use, to, kind: use.kind === "calls" && kind === "type" ? "references" : use.kind, resolution };
}
