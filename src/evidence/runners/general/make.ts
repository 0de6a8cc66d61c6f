import { flagValue, hasFlag, splitArguments } from "../arguments.ts";
import type { Reading, Runner } from "../runner.ts";

const VALUED = "-C --directory -f --file --makefile -I --include-dir -o --old-file -W --what-if -E --eval".split(" ");
const INERT =
  "-h --help -v --version -n --dry-run --just-print --recon -q --question -t --touch -p --print-data-base".split(" ");
const WHOLE_BUILD = /^(?:all|build|compile|default|(?:build|compile)[-_]all)$/;
const PART_OF_BUILD = /^(?:build|compile)[-_:/][\w./-]+$|^[\w.]+[-_]build$/;

/** What follows the target may be translated, so it is not matched. */
const ERROR = /^(?:g|mingw32-)?make(\[\d+\])?: \*\*\* (?:\[(?:[^\]]{1,300}:\d+: )?([^\]]{1,300})\] )?(.*)/;
const IGNORED = /^g?make(?:\[\d+\])?: \[.*\(ignored\)$/;
/** Only the outermost make speaks for the whole build. */
const UP_TO_DATE = /^(?:g|mingw32-)?make: (?:Nothing to be done for |[`'‘].{1,300} is up to date\.$)/;

export const make: Runner = {
  name: "make",
  kind: "build",
  programs: ["make", "gmake", "mingw32-make"],
  match(argv) {
    const args = argv.slice(1).map((word) => word.replace(/^(-[Cf])(?=[^=])/, "$1="));
    const parsed = splitArguments(args, VALUED);
    if (hasFlag(parsed, ...INERT)) return undefined;
    // Variables are no goals, nor is the optional count after `-j`, which may be a substitution.
    const words = parsed.positionals.filter((word) => !/=|^[\d.]+$/.test(word) && !isJobCount(word, args));
    const goals = words.filter((word) => word !== "clean");
    if (words.length && !goals.length) return undefined;
    // With any other goal, a failure might not be the build's.
    if (!goals.every((goal) => WHOLE_BUILD.test(goal) || PART_OF_BUILD.test(goal))) return undefined;
    const directory = flagValue(parsed, "-C", "--directory");
    return {
      targets: goals.some((goal) => WHOLE_BUILD.test(goal)) ? [] : goals,
      filters: [],
      ...(directory && { directory }),
      ...(hasFlag(parsed, "-i", "--ignore-errors") && { statusIsMeaningless: true }),
    };
  },
  read(lines) {
    let stop: Reading | undefined;
    for (const [line, text] of lines.entries()) {
      if (IGNORED.test(text) && stop?.basis === "progress") stop = undefined;
      const [, depth, target, message] = ERROR.exec(text) ?? [];
      if (message === undefined || /^(?:Waiting for unfinished|Deleting )/.test(message)) continue;
      // The innermost make names what broke, and the outermost closes the run.
      const failures = stop?.failures ?? (target ? [target] : undefined);
      const outcome = stop?.outcome ?? outcomeOf(message, depth !== undefined);
      stop = {
        outcome,
        basis: depth ? "progress" : "summary",
        line,
        ...(outcome === "failed" && failures && { failures }),
      };
    }
    if (stop) return [stop];
    const line = lines.findLastIndex((text) => UP_TO_DATE.test(text));
    return line < 0 ? [] : [{ outcome: "passed", basis: "summary", line }];
  },
  failureSamples: ["make: *** [Makefile:3: app] Error 1"],
};

function isJobCount(word: string, args: readonly string[]): boolean {
  return /^[$`]/.test(word) && /^(?:-j|--jobs|-l)$/.test(args[args.indexOf(word) - 1] ?? "");
}

function outcomeOf(message: string, isNested: boolean): Reading["outcome"] {
  if (/^(?:Interrupt|Terminated|Killed|Hangup|Broken pipe)/.test(message)) return "unfinished";
  const hasNothingToBuild = /^No (?:targets|rule to make target)/.test(message) && !message.includes("needed by");
  return hasNothingToBuild && !isNested ? "empty" : "failed";
}
