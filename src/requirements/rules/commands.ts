import { rolesOf } from "../../evidence/roles.ts";
import { parseScript } from "../../evidence/shell/parse.ts";
import { isCommand } from "../text/names.ts";
import { firm, type Reading, tentative } from "./rule.ts";

const SETS_THE_SCENE = /^(?:cd|export|echo|cat|ls|grep|rg|head|tail|wc|sleep|mkdir|rm|touch|true|source)$/;

/** Each command of a line. Only a check is firm: starting a server or trying the program is often left to the person. */
export function commandsIn(line: string, isShell = false): Reading[] {
  if (!(isShell || isCommand(line)) || /<\w[\w -]*>/.test(line)) return [];
  return parseScript(line, "", "posix")
    .steps.filter((step) => !step.pipedFrom && !step.captured && !SETS_THE_SCENE.test(step.program))
    .map((step) => {
      const isCheck = isCommand(line) && rolesOf(step).some((role) => role.type === "tool" || role.kind !== undefined);
      return (isCheck ? firm : tentative)({ type: "command_run", command: step.text });
    });
}
