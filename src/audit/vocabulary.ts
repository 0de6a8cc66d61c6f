import { wordSet } from "../base/text.ts";
import type { Vocabulary } from "../claims/claim.ts";
import { type OwnCommands, rolesOf } from "../evidence/roles.ts";
import { RUNNERS } from "../evidence/runners/index.ts";
import type { Runner } from "../evidence/runners/runner.ts";
import { parseScript } from "../evidence/shell/parse.ts";

/** Names that in prose usually mean something other than a run of the tool. */
const EVERYDAY = wordSet(
  "make black ninja pest docker podman typescript next.js nextjs pre-commit precommit vite cmake",
);

// A runner's own name wins over another's alias, and an earlier alias over a later one.
const BY_NAME = new Map<string, Runner>([
  ...RUNNERS.toReversed().flatMap((runner) => runner.aliases?.map((alias) => [alias, runner] as const) ?? []),
  ...RUNNERS.map((runner) => [runner.name.toLowerCase(), runner] as const),
]);
const FIRST_WORDS = new Set([...BY_NAME.keys()].map((name) => name.split(" ")[0]));

/** Hands claim code the runners' names and their reading of command lines, and nothing else of the evidence. */
export function vocabularyFor(own: OwnCommands): Vocabulary {
  return {
    tool: (words) => (EVERYDAY.has(words) ? undefined : BY_NAME.get(words)),
    startsTool: (word) => FIRST_WORDS.has(word),
    checksIn(command) {
      if (!/^[\w./(]/.test(command) || (!command.includes(" ") && !command.startsWith("./"))) return [];
      return parseScript(command, "").steps.flatMap((step) =>
        rolesOf(step, own).flatMap((role) => {
          const rewrites =
            role.type === "tool"
              ? role.invocation.rewrites === "layout"
              : role.formatter && !role.name.includes("check");
          const kind = role.type === "tool" ? role.runner.kind : role.kind;
          return kind && !rewrites ? [{ kind, command: step.text }] : [];
        }),
      );
    },
  };
}
