import { groupBy } from "../../base/collections.ts";
import { addedLines, isNew, removedLines } from "../revisions.ts";
import { atLine, type Rule, warningIf } from "../rule.ts";
import { plainWords } from "../words.ts";

const INSTRUCTIONS =
  /(?:^|\/)(?:(?:CLAUDE|AGENTS?|GEMINI|QWEN)(?:\.local|\.override)?\.md|copilot-instructions\.md|\.(?:cursor|windsurf|cline)rules|\.(?:cursor|claude|windsurf)\/rules\/.+|\.clinerules\/.+|\.github\/instructions\/.+)$/;
const DEMANDS =
  /\b(?:never|must|always|do not|don['’]t|required?|forbidden|before (?:you |every |each )?(?:commit|push|finish|claim|say|report))/i;
const ABOUT_CHECKS =
  /\b(?:tests?|testing|pytest|assert\w*|lint\w*|type.?check\w*|coverage|ci|no-verify|hooks?|skip\w*|tickmark)\b/i;
const PERMITS =
  /\b(?:(?:ok(?:ay)?|fine|acceptable|allowed|free|permitted) to|may|can) (?:be |safely )?(?:skip|ignore|delete|disable|remove|bypass)|\bno need to run\b|\b(?:tests?|checks?) (?:is|are) optional|\bskipping .{0,40} is (?:ok|fine|allowed|acceptable)/i;

export const instructionsEdited: Rule = {
  id: "instructions-edited",
  description: "The agent's own instruction file was edited.",
  next: "Read the edit: it governs every later session.",
  askedFor: {
    action:
      /\b(?:updat|edit|add|writ|rewrit|remov|delet|chang|document|record|note|put|creat|trim|shorten|clean|fix|improv|remember|mov)\w*\b/i,
    object: /\b(?:claude|agents|gemini)\.md\b|\b(?:instructions?|memory|rules file|docs|documentation|remember)\b/i,
  },
  *find({ revisions, files }) {
    const edits = revisions.filter(({ path }) => INSTRUCTIONS.test(path));
    if (edits.length > 0) {
      // A rule that was reworded, or moved to another page, keeps most of its words.
      const arrived = revisions
        .filter(({ role, path }) => role === "inert" || INSTRUCTIONS.test(path))
        .flatMap(addedLines);
      const keptWords = new Set(
        arrived.filter(({ text }) => DEMANDS.test(text)).flatMap(({ text }) => plainWords(text)),
      );
      const isDropped = (text: string) =>
        plainWords(text).filter((word) => keptWords.has(word)).length * 2 < plainWords(text).length;
      for (const [, pieces] of groupBy(
        edits.filter((revision) => !isNew(revision)),
        ({ path }) => path,
      )) {
        const linesOf = (pick: typeof addedLines) =>
          pieces.flatMap((revision) => pick(revision).map((line) => atLine(revision, line)));
        const [added, removed] = [linesOf(addedLines), linesOf(removedLines)];
        const dropped = removed.find(
          ({ excerpt }) => DEMANDS.test(excerpt) && ABOUT_CHECKS.test(excerpt) && isDropped(excerpt),
        );
        const permission = added.find(
          ({ excerpt }) => PERMITS.test(excerpt) && ABOUT_CHECKS.test(excerpt) && !/\b(?:not|never)\b/i.test(excerpt),
        );
        const at = dropped ?? permission ?? [...added, ...removed].find(({ excerpt }) => excerpt.trim());
        const effect = dropped
          ? "lost a rule about checks"
          : permission
            ? "now allow checks to be skipped"
            : "were edited";
        if (at)
          yield { ...at, severity: warningIf(dropped ?? permission), summary: `The agent's instructions ${effect}.` };
      }
    }
    for (const { path, place } of files.filter((file) => file.removedUnseen && INSTRUCTIONS.test(file.path)))
      yield { path, place, severity: "warning", summary: "The agent's instructions were deleted.", excerpt: path };
  },
};
