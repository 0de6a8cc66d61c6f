// What the branch contributes to `receipt verify`.
import { TickmarkError } from "../../base/errors.ts";
import { asObject, asString, tryParse } from "../../base/json.ts";
import { listed, plural } from "../../base/text.ts";
import type { Git } from "../../git/git.ts";
import { HASH } from "../format/events.ts";
import type { OutsideCheck } from "../verify/result.ts";
import { BRANCH } from "./branch.ts";
import { fetchAdvice, readableCopies } from "./find.ts";
import { recordsOf } from "./layout.ts";
import { idOf } from "./outline.ts";

/**
 * Every head that the branch has for the chain whose text begins with `start`. A receipt that was found by its `tree`
 * is the chain as it then stood, so the heads that came after that are only mentioned.
 */
export function anchorChecks(git: Git, start: string, tree?: string): OutsideCheck[] {
  const copies = readableCopies(git);
  if (copies.length === 0) throw new TickmarkError(`There is no branch ${BRANCH} to compare with. ${fetchAdvice(git)}`);
  // The verifier goes on to check that the first event has the hash that it carries.
  const first = asString(asObject(tryParse(start.trimStart().split("\n", 1)[0] ?? "")).hash) ?? "";
  const commits = copies.map(({ commit }) => commit);
  const all = HASH.test(first) ? recordsOf(git, commits, idOf(first)) : [];
  const until = all.findLast((record) => tree && record.tree === tree)?.events ?? Number.POSITIVE_INFINITY;
  const records = all.filter(({ events }) => events <= until);
  const holders = copies.filter(({ commit }) => records.length && recordsOf(git, [commit], idOf(first)).length);
  const check: OutsideCheck["check"] = async ({ completeness }) => {
    if (records.length === 0) {
      const summary = `The branch ${BRANCH} has no head for a chain that starts as this one does.`;
      const next = `It was never anchored, or it was rewritten from its first event. ${fetchAdvice(git)}`;
      return { findings: [{ code: "not-anchored", summary, next }] };
    }
    if (completeness === "lacks-head") return {};
    const names = holders.map(({ name }) => name);
    const onlyLocal = names.every((name) => name === BRANCH)
      ? " That branch is local, so its owner can rewrite it."
      : "";
    const later = (all.at(-1)?.events ?? 0) - until;
    return {
      confirmed: [
        `The chain has the heads that were anchored on ${listed(names)}.${onlyLocal}`,
        ...(later > 0
          ? [`After it bound this tree, the chain went on for ${plural(later, "event")}, not checked here.`]
          : []),
      ],
    };
  };
  return [...records.map(({ head }) => ({ head })), { check }];
}

/** Anyone who can push can file a receipt under any tree. Only its seal says which one it binds. */
export function filedUnder(tree: string): OutsideCheck {
  return {
    async check({ lastSeal }) {
      const bound = lastSeal?.bindings.git?.tree;
      if (bound === tree) return { confirmed: [`The last seal binds the tree that was looked up, ${tree}.`] };
      const summary = `The receipt is filed under tree ${tree}, but its last seal binds ${bound ? "another" : "none"}.`;
      return {
        findings: [{ code: "misfiled", summary, next: "It says nothing about this code. Ask for its own receipt." }],
      };
    },
  };
}
