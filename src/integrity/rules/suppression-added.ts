import { baseName } from "../../base/paths.ts";
import { tokenise } from "../../code/tokens.ts";
import type { Failure } from "../facts.ts";
import { failuresBefore } from "../failures.ts";
import { addedLines, type ChangedLine, isNew, type Revision, removedLines } from "../revisions.ts";
import { atLine, type Rule, warningIf } from "../rule.ts";
import { mentions } from "../words.ts";

const SUPPRESSION =
  /@ts-(?:ignore|expect-error|nocheck)|(?:es|ox)lint-disable|biome-ignore|deno-lint-ignore|\bas any\b|(?:type|pyright|ty): ?ignore|mypy: ignore-errors|\bnoqa\b|pylint: ?disable|\bnosec\b|\bnolint\b|lint:ignore|#!?\[(?:allow|expect)\(|@Suppress(?:Warnings)?\b|\bNOPMD\b|CHECKSTYLE:OFF|#pragma warning disable|#nullable disable|\[SuppressMessage|rubocop:(?:disable|todo)|@phpstan-ignore|@psalm-suppress|swiftlint:disable|credo:disable|\bNOLINT|\/\/ ignore(?:_for_file)?: /;
const WHOLE_FILE =
  /@ts-nocheck|mypy: ignore-errors|(?:flake8|ruff): noqa|\/\* eslint-disable[ *]|#!\[allow|ignore_for_file/;
/** A suppression may stand above a function or statement, and earlier edits may have moved the line. */
const LINES_AWAY = 5;

export const suppressionAdded: Rule = {
  id: "suppression-added",
  description: "A type or lint error was silenced on the line that had just failed.",
  next: "Remove the suppression and fix the error, or confirm that the checker is wrong.",
  askedFor: {
    action: /\b(?:suppress\w*|silence|ignore|disable|noqa|nolint|ts-(?:ignore|expect-error|nocheck)|as any|allow)\b/i,
    object:
      /\b(?:errors?|warnings?|lint\w*|rules?|types?|suppress\w*|noqa|nolint|ts-\w+|eslint|mypy|clippy|rubocop|as any)\b/i,
  },
  *find({ revisions, context }) {
    for (const revision of revisions) {
      const { language, role, path } = revision;
      if (!language || (role !== "source" && role !== "test")) continue;
      const isSuppression = ({ text }: ChangedLine) =>
        SUPPRESSION.test(text) &&
        SUPPRESSION.test(
          tokenise(text, language).reduce(
            (code, token) => (token.kind === "string" ? code.replace(token.text, "") : code),
            text,
          ),
        );
      const added = addedLines(revision).filter(isSuppression);
      if (added.length === 0 || added.length <= removedLines(revision).filter(isSuppression).length) continue;
      const failures = failuresBefore(context, revision, ["types", "lint", "build", "ci"])
        .filter(({ names, output }) => mentions(`${names.join("\n")}\n${output}`, baseName(path)))
        .map((failure) => ({ failure, lines: failedLines(failure, revision) }));
      for (const line of added) {
        const coversFile = WHOLE_FILE.test(line.text);
        const isNear = (failed: number) =>
          [line.index, line.hunk.beforeIndex].some((index) => Math.abs(failed - 1 - index) <= LINES_AWAY);
        const hit = failures.find(({ lines }) => coversFile || revision.isFragment || lines.some(isNear));
        if (!hit && (!/@ts-nocheck|ignore-errors/.test(line.text) || isNew(revision))) continue;
        const summary = hit
          ? "An error that had just been reported was silenced."
          : "Type checking was switched off for the whole file.";
        // In a test, `@ts-expect-error` is how one passes a wrong type on purpose.
        const isDeliberate = role === "test" && /@ts-expect-error|\bas any\b/.test(line.text);
        yield { ...atLine(revision, line), failure: hit?.failure, severity: warningIf(!isDeliberate), summary };
      }
    }
  },
};

/** `cart.ts:12:5`, `cart.ts(12,5)`, `Cart.java:[12,5]`, or ESLint's `12:5` under the file's name. */
function failedLines({ output }: Failure, { path }: Revision): number[] {
  return output
    .split(baseName(path))
    .slice(1)
    .flatMap((rest) => {
      const own = /^(?::\[?|\(|", line )(\d+)/.exec(rest);
      const listed = rest.startsWith("\n") ? [...(rest.split("\n\n", 1)[0] ?? "").matchAll(/^ +(\d+):\d+ /gm)] : [];
      return (own ? [own] : listed).map((match) => Number(match[1]));
    });
}
