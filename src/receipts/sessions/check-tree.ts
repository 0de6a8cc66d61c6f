// `receipt verify --tree`: is this the code that the receipt binds?

import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { listed } from "../../base/text.ts";
import { openRepository, resolveCommit } from "../../git/range.ts";
import { changesBetween, treeOf, workingTreeHash } from "../../git/tree-hash.ts";
import { GIT_ID } from "../format/events.ts";
import type { OutsideCheck } from "../verify/result.ts";

/** Compares with `revision` or, without one, with the working tree less the receipt's own file. */
export function treeCheck(directory: string, revision?: string, receipt?: string): OutsideCheck {
  const git = openRepository(resolve(directory));
  const commit = revision === undefined ? undefined : resolveCommit(git, revision);
  return {
    async check({ lastSeal }) {
      const bound = lastSeal?.bindings.git?.tree;
      if (!lastSeal || !bound) {
        const next = "Ask for a receipt that binds one. Until then nothing ties this one to any code.";
        return { findings: [{ code: "no-tree", summary: "The receipt's last seal binds no git tree.", next }] };
      }
      const name = commit ? `commit ${commit.slice(0, 12)}` : "the working tree";
      const own =
        receipt && receipt !== "-" ? relative(git.directory, realpathSync(receipt)).replaceAll("\\", "/") : undefined;
      const tree = commit ? treeOf(git, commit) : workingTreeHash(git, own).tree;
      if (tree === bound) return { confirmed: [`The bound tree is that of ${name}.`] };
      // Git can compare only trees that it has stored, and a working tree's never is.
      const differing = GIT_ID.test(bound) ? [...(changesBetween(git, bound, tree)?.keys() ?? [])] : [];
      const detail = [
        differing.length ? ` They differ in ${listed(differing, 5)}.` : "",
        lastSeal.bindings.git?.unfiltered ? " Some files were hashed without their git filter, such as LFS." : "",
      ].join("");
      const summary = `The receipt binds tree ${bound.slice(0, 12)}, but ${name} has ${tree.slice(0, 12)}.${detail}`;
      const next =
        "The code changed after the seal, or this is another change's receipt. Review the difference yourself.";
      return { findings: [{ code: "tree-differs", seq: lastSeal.seq, line: lastSeal.line, summary, next }] };
    },
  };
}
