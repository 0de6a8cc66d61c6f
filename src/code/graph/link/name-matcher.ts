// Guesses, by name alone, where a use leads when no import, scope or type says.

import { groupBy, memoised } from "../../../base/collections.ts";
import { lastName, STEP } from "../facts.ts";
import { nearness } from "./helpers.ts";
import type { Resolver } from "./resolver.ts";
import type { Declared, Family, SourceFile, Use } from "./source-file.ts";

/** The most definitions that one use is taken to mean. */
const MAX_GUESSES = 8;
/** An object's key says far less than a call does. */
const MAX_GUESSES_FOR_KEY = 1;

/**
 * What is known of the use: a `bare` name; an `import` from a module that was not found; a `member` of something
 * unknown; an `extension` of a foreign type; a `key` or named argument; or the member that it may dispatch from.
 */
type Opening = "bare" | "import" | "member" | "extension" | "key" | Declared;

export class NameMatcher {
  readonly #namesakes = memoised((family: Family) =>
    memoised((name: string) => {
      const all = this.resolver.index.definitions(name, family).filter(({ fact }) => fact.kind !== "parameter");
      return memoised((opening: Opening) => all.filter((candidate) => this.#fits(candidate, opening)));
    }),
  );
  readonly #ranked = memoised((candidates: readonly Declared[]) =>
    memoised((file: SourceFile) =>
      candidates
        .toSorted((a, b) => nearness(b.file.path, file.path) - nearness(a.file.path, file.path))
        .slice(0, MAX_GUESSES),
    ),
  );

  constructor(private readonly resolver: Resolver) {}

  isOpen(use: Use): boolean {
    return this.#openingOf(use) !== undefined;
  }

  nearest(use: Use): readonly Declared[] {
    const candidates = this.#candidates(use);
    const most = this.#openingOf(use) === "key" ? MAX_GUESSES_FOR_KEY : MAX_GUESSES;
    return candidates.length > most ? this.#ranked(candidates)(use.file).slice(0, most) : candidates;
  }

  /** The definitions that `nearest` may have left out, each with the uses that could mean it. */
  *crowdedOut(uses: readonly Use[]): Iterable<[Declared, Use[]]> {
    const given = new Set<Declared>();
    for (const [candidates, group] of groupBy(uses, (use) => this.#candidates(use))) {
      for (const candidate of candidates.length > MAX_GUESSES_FOR_KEY ? candidates : []) {
        if (!given.has(candidate)) yield [candidate, group];
        given.add(candidate);
      }
    }
  }

  #candidates(use: Use): readonly Declared[] {
    const [opening, name] = [this.#openingOf(use), lastName(use.expression)];
    return opening && name ? this.#namesakes(use.file.family)(name)(opening) : [];
  }

  #openingOf({ file, expression }: Use): Opening | undefined {
    const name = lastName(expression);
    if (!name || name === "default") return undefined;
    const value = this.resolver.evaluate(file, expression);
    const start = expression.slice(0, -name.length - 2);
    if (value.is === "declared") {
      if (start.endsWith(STEP.base)) return undefined;
      const [member] = value.all;
      const owner = member?.parent?.fact.kind;
      return member && (owner === "type" || (owner === "class" && member.fact.kind === "method")) ? member : undefined;
    }
    const isMember = start.includes(" ");
    if (value.is === "foreign" || value.is === "wrapped") {
      if (file.family === "script" && start[0] === "@" && !isMember)
        return this.resolver.evaluate(file, start).is === "namespace" ? "import" : undefined;
      return /^(?:c-sharp|rust|ruby)$/.test(file.family) && (isMember || start[0] !== "$") ? "extension" : undefined;
    }
    if (value.is === "namespace" && !value.assumed) return undefined;
    if (expression[start.length + 1] === "=") return "key";
    if (isMember || start === "?") return "member";
    return start[0] === "$" ? "bare" : start[0] === "@" ? "import" : "member";
  }

  #fits(candidate: Declared, opening: Opening): boolean {
    const { file, fact, isTopLevel } = candidate;
    const isMember = fact.kind === "method" || fact.kind === "field" || (!fact.local && !isTopLevel);
    switch (opening) {
      case "key":
        return fact.kind === "field" && (file.family !== "script" || !fact.calledFromOutside);
      case "extension":
        return fact.kind === "method" && (file.family !== "rust" || this.#isOfTrait(candidate));
      case "import":
        return isTopLevel && (fact.visible || file.family !== "script");
      case "member":
        return isMember || (isTopLevel && file.family !== "go" && (fact.visible || isGlobalScript(file)));
      case "bare":
        if (file.family === "script") return isTopLevel && isGlobalScript(file);
        return file.family === "python" || file.family === "rust"
          ? !fact.local && fact.kind !== "field" && fact.kind !== "method"
          : !fact.local || (file.family === "ruby" && fact.kind === "function");
      default:
        return this.#mayAnswerFor(candidate, opening);
    }
  }

  /** Only a trait can give a foreign Rust type a method. */
  #isOfTrait(method: Declared): boolean {
    return !method.fact.owner || !this.resolver.ownerOf(method);
  }

  /** A call of an interface's or a base class's member may run this one. */
  #mayAnswerFor(candidate: Declared, member: Declared): boolean {
    const [owner, base] = [this.resolver.ownerOf(candidate), member.parent];
    if (candidate === member || owner === base || !base || !/^(?:method|field)$/.test(candidate.fact.kind))
      return false;
    const isStructural = base.fact.kind === "type" && /^(?:script|go|rust)$/.test(candidate.file.family);
    if (isStructural && candidate.fact.kind === "method") return candidate.parent?.fact.kind !== "type";
    return owner !== undefined && this.resolver.ancestry(owner).ancestors.has(base);
  }
}

/** A script with no exports, whose definitions other scripts can see. */
function isGlobalScript({ family, facts, path }: SourceFile): boolean {
  const imports = facts.expressions.some((expression) => expression[0] === "@");
  return family === "script" && (path.endsWith(".d.ts") || (facts.exports.length === 0 && !imports));
}
