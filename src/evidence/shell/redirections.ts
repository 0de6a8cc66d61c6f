// Where a command's input comes from and where its output goes.
import type { Redirection } from "unbash";
import { resolvePath } from "../../base/paths.ts";
import type { Step } from "./step.ts";
import { expandWord, type WordContext } from "./words.ts";

type Redirected = Pick<Step, "stdout" | "stderrDiscarded" | "stdin" | "stdinFile">;

export function redirections(redirects: readonly Redirection[], context: WordContext): Redirected {
  const result: Redirected = {};
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      result.stdin = redirect.body.text;
      continue;
    }
    const target = redirect.target ? expandWord(redirect.target, context) : "";
    const file = resolvePath(context.directory, target.replace(/^\$/, "/$"));
    const descriptor = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : 1;
    if (redirect.type === "HereString") result.stdin = target;
    else if (redirect.operator === "<") result.stdinFile = file;
    else if (descriptor === 2) result.stderrDiscarded = (target === "1" ? result.stdout?.file : file) === "/dev/null";
    else if (descriptor === 1 && !/^(?:\d|-|\/dev\/std\w+)$/.test(target)) {
      result.stdout = { file, append: redirect.operator.endsWith(">>") };
      if (redirect.operator.startsWith("&")) result.stderrDiscarded = file === "/dev/null";
    }
  }
  return result;
}
