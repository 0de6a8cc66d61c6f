// Which requirements one turn can have dropped or violated, going by the record alone. Most turns leave none, and
// then a hook need not look at the code.
import type { Touch, WorkRecord } from "./record.ts";
import type { Requirement } from "./requirement.ts";
import { ALL_TESTS, isMeant, isProhibition, subjectOf } from "./subjects.ts";

export function atRisk(requirements: readonly Requirement[], record: WorkRecord, turn: number): Requirement[] {
  const touches = record.touches.filter((touch) => touch.turn === turn);
  return requirements.filter((requirement) => {
    const { assertion, withdrawn } = requirement;
    if (withdrawn || assertion.type === "unverifiable") return false;
    if (assertion.type === "no_new_dependencies") return true;
    if (assertion.type === "command_run") return assertion.negated === true;
    if (assertion.type === "symbol_untouched") return touches.length > 0;
    const subject = (subjectOf(assertion) ?? "").replace(/^--/, "");
    if (assertion.type.startsWith("file_")) {
      const undoes = (touch: Touch) => touch.action === "deleted" || touch.action === "restored";
      const isAbout = (touch: Touch) => subject === ALL_TESTS || isMeant(touch.path, subject);
      const isAnyEdit = isProhibition(requirement) || assertion.negated || requirement.turn < turn;
      return touches.some((touch) => undoes(touch) || (isAnyEdit && isAbout(touch)));
    }
    if (assertion.negated) return touches.some(({ added }) => added.includes(subject));
    const holders = new Set(record.touches.filter(({ added }) => added.includes(subject)).map(({ path }) => path));
    return touches.some(
      ({ path, action, removed, opaque }) =>
        removed.includes(subject) ||
        ((opaque || action === "rewritten") && (holders.has(path) || (holders.size > 0 && action !== "changed"))),
    );
  });
}
