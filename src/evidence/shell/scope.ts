// The shell's state while a script is followed, and the builtins that change it.
import type { CompoundList, PipelineNode } from "unbash";
import { resolvePath } from "../../base/paths.ts";
import type { Step } from "./step.ts";

/** The ways out of what has been built so far, sorted by the status that they carry. */
export interface Exits {
  ok: Edge[];
  failed: Edge[];
}
export type Edge = readonly [Step, "onSuccess" | "onFailure"];

/** What a subshell inherits and cannot hand back. */
export interface Scope {
  source: string;
  directory: string;
  earlierDirectory: string;
  variables: Map<string, string>;
  functions: Map<string, PipelineNode | CompoundList>;
  errexit: boolean;
  tested?: boolean;
  pipefail: boolean;
  inherited: Pick<Step, "stdout" | "stderrDiscarded" | "captured" | "background" | "elsewhere">;
  /** Ways out by `exit` or `set -e`. */
  left: Exits;
}

export const none = (): Exits => ({ ok: [], failed: [] });
export const either = (exits: Exits): Edge[] => [...exits.ok, ...exits.failed];
export const merged = (a: Exits, b: Exits): Exits => ({ ok: [...a.ok, ...b.ok], failed: [...a.failed, ...b.failed] });

export function assign(assignments: readonly string[], scope: Scope): void {
  for (const assignment of assignments) {
    const equals = assignment.indexOf("=");
    if (equals < 1) continue;
    const [name, value] = [assignment.slice(0, equals), assignment.slice(equals + 1)];
    scope.variables.set(
      name,
      value.replaceAll("$OUTPUT", () => `$${name}`),
    );
  }
}

export function setOptions(args: readonly string[], scope: Scope): void {
  for (const [index, word] of args.entries()) {
    const on = !(args[index - 1] ?? "").startsWith("+");
    if (word === "pipefail") scope.pipefail = on;
    else if (word === "errexit") scope.errexit = on;
    else if (/^[-+][a-z]*e/.test(word)) scope.errexit = word.startsWith("-");
  }
}

export function changeDirectory(target: string, scope: Scope): void {
  // A folder in an unknown variable gets a name of its own, apart from the project.
  const next = target === "-" ? scope.earlierDirectory : resolvePath(scope.directory, target.replace(/^\$/, "/$"));
  [scope.earlierDirectory, scope.directory] = [scope.directory, next];
}
