import { type Arguments, hasFlag, splitArguments } from "../arguments.ts";

const VALUED = ["-R", "--repo", "--json", "-q", "--jq", "-t", "--template"];

/** The arguments after `command` ("pr checks"). Undefined for any other command, for help and for the browser. */
export function ghArguments(
  argv: readonly string[],
  command: string,
  valued: readonly string[] = [],
): Arguments | undefined {
  const parsed = splitArguments(argv.slice(1), [...VALUED, ...valued]);
  const words = command.split(" ");
  if (parsed.positionals.splice(0, words.length).join(" ") !== command) return undefined;
  const opensBrowser = hasFlag(parsed, "--web") || (hasFlag(parsed, "-w") && !valued.includes("-w"));
  return opensBrowser || hasFlag(parsed, "-h", "--help") ? undefined : parsed;
}

/** Whether it prints a state: the plain output always does, `--json` only when asked for one. */
export function showsState(parsed: Arguments): boolean {
  const fields = parsed.flags.get("--json")?.join(",");
  return fields === undefined || /\b(?:conclusion|status|state|bucket|jobs)\b/.test(fields);
}
