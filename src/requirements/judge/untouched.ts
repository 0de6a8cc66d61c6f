import { lastPartOf } from "../../code/graph/names.ts";
import { isEdit } from "../record.ts";
import { ALL_TESTS, isMeant } from "../subjects.ts";
import { isTest } from "./code-text.ts";
import type { Trial } from "./facts.ts";
import { cancelOut, differs, fileAt, touching } from "./files.ts";
import { touchEvidence } from "./history.ts";
import { forbidden, type Ruling, ruled, structural } from "./ruling.ts";

export function fileUntouched(trial: Trial<"file_changed" | "file_untouched">): Ruling {
  const { touches, assertion, code, start } = trial;
  const { path } = assertion;
  const allowed = ("except" in assertion && assertion.except) || [];
  const isCovered = (file: string) =>
    (path === ALL_TESTS ? isTest(file) : isMeant(file, path)) && !allowed.some((each) => isMeant(file, each));
  const what = path === ALL_TESTS ? "a test file" : path === "*" ? "another file" : path;
  const offence = touches.find((touch) => {
    if (!isEdit(touch) || !isCovered(touch.path) || cancelOut(touching(touches, touch.path))) return false;
    const all = touching(trial.record.touches, touch.path);
    // Leaving the tests alone does not rule out new ones.
    if (path === ALL_TESTS && (all[0]?.action === "created" || all.every(({ removed, opaque }) => !removed && !opaque)))
      return false;
    return (
      trial.isCommit ||
      differs(touch.path, trial) !== false ||
      all.length > touching(touches, touch.path).length ||
      (!touch.opaque && code.textOf(touch.path)?.includes(touch.added.split("\n", 1)[0] ?? ""))
    );
  });
  if (offence) {
    const ruling = forbidden(`${offence.path} was ${offence.action === "deleted" ? "deleted" : "changed"}`, offence, [
      touchEvidence({ touch: offence }),
    ]);
    return structural(ruling, differs(offence.path, trial) === true);
  }
  const files = [...new Set([...code.tree.paths(), ...(start?.paths() ?? [])])].filter(isCovered);
  if (!files.length) return ruled("not-visible", `${what} is not among the project's files.`);
  const isExplained = (file: string) => trial.record.touches.some((touch) => touch.path === file);
  const differing = files.slice(0, 2000).find((file) => !isExplained(file) && differs(file, trial));
  if (differing)
    return ruled("not-visible", `${differing} differs from ${start?.description}, but no recorded edit changed it.`, [
      fileAt(differing),
    ]);
  return structural(ruled("met", `No edit changed ${what}.`), start !== undefined);
}

export function symbolUntouched(trial: Trial<"symbol_untouched">): Ruling {
  const { code, touches, assertion, requirement } = trial;
  const name = lastPartOf(assertion.symbol);
  const definitions = code.definitions(assertion.symbol).filter(({ kind }) => kind !== "parameter");
  const [definition] = definitions;
  if (!definition) return ruled("not-visible", `The graph has no \`${assertion.symbol}\`.`);
  const lines = code.linesOf(definition.path).map((line) => line.trim());
  const body = lines.slice(definition.startLine - 1, definition.endLine);
  // A line that also stands elsewhere in the file, or that an edit only moved, shows nothing.
  const isNew = (line: string) =>
    line.length > 3 &&
    body.includes(line) &&
    lines.filter((each) => each === line).length === 1 &&
    !touches.some(({ removed }) => removed.split("\n").includes(line));
  const edits = touches.filter((touch) => touch.path === definition.path);
  for (const touch of edits) {
    const text = touch.action === "changed" ? touch.added.split("\n").find(isNew) : undefined;
    if (text && definitions.length === 1 && !/signature|interface|API|behavio/.test(requirement.quote))
      return forbidden(`\`${name}\` was changed`, touch, [
        touchEvidence({ touch, text }, "+ "),
        code.evidenceOf(definition),
      ]);
    if (text || touch.opaque || touch.action !== "changed")
      return ruled("not-visible", `An edit may have changed \`${name}\`.`, [touchEvidence({ touch })]);
  }
  return ruled("met", `No recorded edit wrote into \`${name}\`.`, [code.evidenceOf(definition)]);
}
