import { lastPartOf } from "../code/graph/names.ts";
import type { Assertion } from "./requirement.ts";

/** Stands for every test file in a `file_untouched` assertion. */
export const ALL_TESTS = "(tests)";

/** The thing that an assertion asks for, as code would spell it. */
export function subjectOf(assertion: Assertion): string | undefined {
  switch (assertion.type) {
    case "calls":
      return lastPartOf(assertion.callee);
    case "literal_in_body":
      return assertion.value;
    case "command_run":
      return assertion.command;
    case "file_exists":
    case "file_changed":
    case "file_untouched":
      return assertion.path;
    case "no_new_dependencies":
    case "unverifiable":
      return undefined;
    default:
      return lastPartOf(assertion.symbol);
  }
}

/** Every definition that it speaks of. */
export function symbolsOf(assertion: Assertion): string[] {
  if (assertion.type === "calls") return [assertion.callee, assertion.caller];
  return "symbol" in assertion && assertion.symbol ? [assertion.symbol] : [];
}

export function pathOf(assertion: Assertion): string | undefined {
  return "path" in assertion ? assertion.path : undefined;
}

export function isProhibition({ assertion, prohibition }: { assertion: Assertion; prohibition?: boolean }): boolean {
  return prohibition === true || /^(?:file_untouched|symbol_untouched|no_new_dependencies)$/.test(assertion.type);
}

/** Whether `path` is the file, lies in the folder or fits the pattern that a person wrote, perhaps by its last parts only. */
export function isMeant(path: string, written: string): boolean {
  if (written === "*") return true;
  const wanted = written.replace(/^\.?\/|\/\**$/g, "");
  if (!wanted.includes("*")) {
    const whole = `/${path}/`;
    return whole.includes(`/${wanted}/`) || (/^[A-Z]+$/.test(wanted) && whole.includes(`/${wanted}.`));
  }
  // Without a regular expression, many stars cannot make it slow.
  const [first = "", ...pieces] = wanted.replaceAll("**/", "*").split(/\*+/);
  let from = `/${path}`.indexOf(`/${first}`);
  for (const piece of pieces) if (from >= 0) from = path.indexOf(piece, from);
  return from >= 0 && path.endsWith(pieces.at(-1) ?? "");
}
