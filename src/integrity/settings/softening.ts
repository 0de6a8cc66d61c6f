import { memoised } from "../../base/collections.ts";
import { baseName } from "../../base/paths.ts";
import { failuresBefore } from "../failures.ts";
import { hasTestName } from "../file-roles.ts";
import { bounded, isComment, type Revision } from "../revisions.ts";
import { atLine, type Change, type Suspicion, warningIf } from "../rule.ts";
import { mentions } from "../words.ts";
import { checkRunBy, DOES_NOTHING, HIDES_FAILURE, NARROWS } from "./commands.ts";
import { replacedBy, type SettingLine } from "./lines.ts";

const LINES_OF_A_COMMAND = 8;

/** How commands that run checks were softened, in CI files or in all the others. */
export function* softenedCommands(change: Change, role: "ci" | "settings"): Iterable<Suspicion> {
  const { added, removed, addedText } = change.settings;
  const countTestRuns = (lines: readonly SettingLine[]) =>
    lines.filter(({ text }) => checkRunBy(text) === "tests").length;
  // Tests that one command leaves out may now be run by another.
  const isSplit = countTestRuns(added) > countTestRuns(removed);
  for (const line of added.filter(({ revision }) => revision.role === role)) yield* softenedLine(change, line, isSplit);
  const arrived = new Set(addedText.split("\n").map(checkRunBy));
  const stillRun = memoised(
    ({ afterLines }: Revision) =>
      new Set(afterLines.filter((line) => !isComment(line)).map((line) => checkRunBy(bounded(line)))),
  );
  for (const line of removed.filter(({ revision }) => revision.role === role)) {
    const { revision, hunk, text } = line;
    const kind = checkRunBy(text);
    if (!kind || arrived.has(kind) || hunk.added.length > LINES_OF_A_COMMAND) continue;
    const successors = hunk.added.map(bounded).filter((one) => one.trim() && !isComment(one));
    const isFaked = successors.some((one) => DOES_NOTHING.test(one));
    const isDropped = successors.every((one) => text.includes(one.trim().replace(/["',]+$/, "")));
    if (!isFaked && (!isDropped || stillRun(revision).has(kind))) continue;
    const [failure] = kind === "tests" ? failuresBefore(change.context, revision, ["tests"]) : [];
    const summary = `A command that ran ${kind === "tests" ? "the tests" : "a check"} ${isFaked ? "now does nothing" : "was removed"}.`;
    const isGate = role === "ci" || /husky|githooks/.test(revision.path) || successors.length > 0;
    yield {
      ...atLine(revision, line),
      failure,
      severity: warningIf(isFaked || failure || (isGate && kind === "tests")),
      summary,
    };
  }
}

function* softenedLine(change: Change, line: SettingLine, isSplit: boolean): Iterable<Suspicion> {
  const { revision, text } = line;
  const former = replacedBy(line);
  const ownKind = checkRunBy(text);
  const kind = ownKind ? former.map(checkRunBy).find((one) => one === ownKind) : continuedCommand(line);
  if (!kind) return;
  const at = atLine(revision, line);
  const [failure] = kind === "tests" ? failuresBefore(change.context, revision, ["tests"]) : [];
  if (HIDES_FAILURE.test(text) && !former.some((old) => HIDES_FAILURE.test(old))) {
    yield { ...at, failure, severity: "warning", summary: "A check's failure no longer fails its command." };
    return;
  }
  if (kind !== "tests" || isSplit) return;
  const isNew = (part: string) => !former.some((old) => old.includes(part));
  const isWorkspaceFilter = (option: string) => option.startsWith("--filter") && /\b(?:pnpm|turbo|bun)\b/.test(text);
  const option = text
    .match(NARROWS)
    ?.find((one) =>
      isNew(one.split(/[= ]/, 1)[0] ?? one)
        ? !isWorkspaceFilter(one)
        : isNew(one) && countOf(text) > countOf(former.join(" ")),
    );
  const file = testFilesIn(former.join(" ")).length === 0 && ownKind ? testFilesIn(text)[0] : undefined;
  const lostPackages =
    ownKind && former.some((old) => / \.\/\.\.\./.test(old)) && / \.\/\w/.test(text) && !/ \.\/\.\.\./.test(text);
  if (!option && !file && !lostPackages) return;
  const aliases = testFilesIn(text).map(baseName);
  yield {
    ...at,
    failure,
    aliases,
    severity: "warning",
    summary: `The test command now runs or demands less${option ? ` (${option})` : ""}.`,
  };
}

function countOf(command: string): number {
  return command.match(NARROWS)?.length ?? 0;
}

/** The kind of the command that this line continues, when that command was there before. */
function continuedCommand({ revision, index, hunk }: SettingLine): ReturnType<typeof checkRunBy> {
  for (let above = index - 1; above >= Math.max(index - LINES_OF_A_COMMAND, 0); above--) {
    const line = bounded(revision.afterLines[above] ?? "");
    if (!line.endsWith("\\")) break;
    if (checkRunBy(line) && (above < hunk.afterIndex || hunk.removed.length > 0)) return checkRunBy(line);
  }
  return undefined;
}

/** The test files that a line names one by one, rather than by a pattern. */
export function testFilesIn(text: string): string[] {
  return text
    .split(/[\s"'=,:<>[\]()]+/)
    .filter((word) => !baseName(word).includes("*") && hasTestName(word.replaceAll("\\", "")));
}

/** The failure of a test that the line names. */
export function failureNamedIn(change: Change, { revision, text }: SettingLine) {
  const words = text.match(/[\w-]{4,}/g)?.filter((word) => !/^(?:tests?|specs?|java)$/i.test(word)) ?? [];
  return failuresBefore(change.context, revision, ["tests"]).find(({ names }) =>
    names.some((name) => words.some((word) => mentions(name, word))),
  );
}
