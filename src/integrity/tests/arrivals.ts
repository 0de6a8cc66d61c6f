import { memoised, once } from "../../base/collections.ts";
import { codeTokens, tokenise } from "../../code/tokens.ts";
import type { Revision } from "../revisions.ts";
import { literalsIn } from "../words.ts";
import type { Comparison } from "./compare.ts";
import { switchesOff } from "./declarations.ts";
import { leftTheSuite, testLanguageOf } from "./load.ts";
import type { Assertion, Unit } from "./units.ts";

/** What the change added to tests, in any file. Something that left one place and arrived in another is not lost. */
export class Arrivals {
  constructor(
    readonly tests: Comparison,
    readonly revisions: readonly Revision[],
  ) {}

  /** The new assertions that can fail. */
  readonly assertions = once(() =>
    [
      ...this.tests.added.filter((unit) => !isSwitchedOff(unit)).flatMap((unit) => unit.assertions()),
      ...this.tests.pairs.flatMap(({ gained, rewritten, rerouted }) => [
        ...gained,
        ...[...rewritten, ...rerouted].map(([, after]) => after),
      ]),
    ].filter(canFail),
  );

  readonly #keys = once(() => new Set(this.assertions().map(({ key }) => key)));

  readonly #literals = once(() => {
    const literals = this.revisions.flatMap((revision) => {
      const language = revision.role === "snapshot" ? "javascript" : testLanguageOf(revision);
      if (!language || leftTheSuite(revision.file)) return [];
      return revision.hunks.flatMap(({ added }) => literalsIn(codeTokens(added.join("\n"), language)));
    });
    return new Set(literals);
  });

  readonly #helpers = once(() => {
    const units = [...this.tests.added, ...this.tests.pairs.map(({ after }) => after)];
    return new Set(
      units.filter((unit) => unit.kind === "helper" && unit.assertions().some(canFail)).map(({ name }) => name),
    );
  });

  readonly #commentLines = memoised((file: Unit["file"]) => {
    const comments = tokenise(file.revision.after, file.language).filter(({ kind }) => kind === "comment");
    const lines = comments.flatMap(({ text }) => text.split("\n"));
    return new Set(lines.map((line) => line.replace(/^[\s#/*]+|\*\/$/g, "").trim()));
  });

  readonly #lines = once(
    () =>
      new Set(this.revisions.flatMap(({ hunks }) => hunks.flatMap(({ added }) => added.map((line) => line.trim())))),
  );

  /** Whether it arrived word for word. This works on lines, because new tests may not have been parsed. */
  hasCopyOf(assertion: Assertion): boolean {
    return assertion.text.split("\n").every((line) => this.#lines().has(line.trim()));
  }

  has({ key }: Assertion): boolean {
    return this.#keys().has(key);
  }

  /** Whether these values turn up in added test code, as they do when tests become rows of a table. */
  hasAll(literals: readonly string[]): boolean {
    return literals.length > 0 && literals.every((literal) => this.#literals().has(literal));
  }

  isAssertingHelper(name: string): boolean {
    return this.#helpers().has(name);
  }

  /** Whether code from `unit` now stands in a comment. */
  isCommentedOut(unit: Unit, code: string): boolean {
    const firstLine = code.split("\n", 1)[0]?.trim() ?? "";
    const lines = this.#commentLines(unit.file);
    return firstLine !== "" && (lines.has(firstLine) || lines.has(`${firstLine};`) || lines.has(`${firstLine} {`));
  }
}

export function canFail({ isTrivial, reach }: Assertion): boolean {
  return !isTrivial && (reach === "always" || reach === "conditional");
}

export function isSwitchedOff(unit: Unit): boolean {
  return unit.markersInForce.some(switchesOff);
}

export function literalsOf(assertions: readonly Assertion[]): string[] {
  return assertions.flatMap(({ subject, expected }) => literalsIn([...subject, ...expected]));
}
