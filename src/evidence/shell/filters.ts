// What is left of a tool's output after `| tail`, `| head` or `| grep`, and so what its absence means.
import { wordSet } from "../../base/text.ts";

/** The argument lists of the stages that output passed through. */
export type Filters = readonly (readonly string[])[];

const PASS_THROUGH = wordSet("cat tee less more uniq tr cut fold ts nl");
const GREPS = wordSet("grep egrep fgrep rg");
const GREP_VALUED = wordSet("-A -B -C -m --max-count --color --context");

export function isLogReader(program: string): boolean {
  return GREPS.has(program) || ["cat", "tail", "head", "sed", "less"].includes(program);
}

export interface Visibility {
  /** The last thing that the tool printed, of what the filters keep, is there. */
  end: boolean;
  /** A line that reports a failure would not have been filtered out. */
  failures: boolean;
  /** Nothing was removed. */
  whole: boolean;
}

export const HIDDEN: Visibility = { end: false, failures: false, whole: false };

/** `shownLines` is the length of what came through, and `failureSamples` are the tool's typical failure lines. */
export function visibilityThrough(filters: Filters, shownLines: number, failureSamples: readonly string[]): Visibility {
  const visibility = { end: true, failures: true, whole: true };
  for (const [program = "", ...args] of filters) {
    if (program === "head" || program === "tail") visibility.whole &&= shownLines < lineLimit(args);
    else if (GREPS.has(program)) visibility.whole = false;
    if (program === "head") visibility.end &&= shownLines < lineLimit(args);
    else if (GREPS.has(program)) visibility.failures &&= grepKeeps(args, failureSamples);
    else if (program === "sed" && args.some((arg) => /^s\W/.test(arg)) && !args.includes("-n")) continue;
    else if (program !== "tail" && !PASS_THROUGH.has(program)) return HIDDEN;
  }
  return visibility;
}

function lineLimit(args: readonly string[]): number {
  if (args.some((arg) => arg.startsWith("-c"))) return 1;
  return Number(args.map((arg) => /^(?:-n?|--lines=)?(\d+)$/.exec(arg)?.[1]).find(Boolean) ?? 10);
}

function grepKeeps(args: readonly string[], samples: readonly string[]): boolean {
  const flags = args.filter((arg) => /^-[a-zA-Z]+\d*$/.test(arg)).join("");
  if (/[cqlo]/.test(flags)) return false;
  const operands = args.filter(
    (arg, index) =>
      (!arg.startsWith("-") || args[index - 1] === "-e" || /^---/.test(arg)) && !GREP_VALUED.has(args[index - 1] ?? ""),
  );
  const patterns = flags.includes("e") ? operands : operands.slice(0, 1);
  const fold = (text: string) => (flags.includes("i") ? text.toLowerCase() : text);
  const matches = (sample: string) => patterns.some((pattern) => matchesLoosely(fold(pattern), fold(sample)));
  return samples.some((sample) => matches(sample) !== flags.includes("v"));
}

/** The pattern is untrusted and is never run. An alternative matches when the line holds its literal pieces. */
function matchesLoosely(pattern: string, line: string): boolean {
  return pattern.split(/\\?\|/).some((alternative) => {
    const pieces = alternative
      .replace(/\[[^\]]{0,40}\]|\\[a-zA-Z]|\{[\d,]*\}/g, ".")
      .replaceAll("\\", "")
      .split(/[.*+?()^$]/)
      .map((piece) => piece.trim())
      .filter(Boolean);
    return pieces.length > 0 && pieces.every((piece) => line.includes(piece));
  });
}
