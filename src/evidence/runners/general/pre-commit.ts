import { hasFlag, splitArguments, writtenFlags } from "../arguments.ts";
import type { Reading, Runner } from "../runner.ts";
import { distinct } from "./names.ts";

const VALUED = `-c --config --color --hook-stage --stage --from-ref --to-ref -s --source -o --origin --skip -C --cd
  --directory -d --commit-msg-filename --log-file`.split(/\s+/);

const RESULT = /\.(?:\([a-z ]{1,30}\))?(Passed|Failed|Skipped)$/;

export const preCommit: Runner = {
  name: "pre-commit",
  kind: "lint",
  aliases: ["precommit", "prek"],
  programs: ["pre-commit", "pre_commit", "prek"],
  match(argv) {
    // `--files` takes every word up to the next flag.
    const start = argv.includes("--files") ? argv.indexOf("--files") + 1 : argv.length;
    const flag = argv.findIndex((word, index) => index >= start && word.startsWith("-"));
    const end = flag < 0 ? argv.length : flag;
    const parsed = splitArguments([...argv.slice(1, start), ...argv.slice(end)], VALUED);
    const [command = "run", ...hooks] = parsed.positionals;
    if (command !== "run" || hasFlag(parsed, "-h", "--help", "-V", "--version", "--dry-run")) return undefined;
    const [directory] = ["-C", "--cd"].flatMap((name) => parsed.flags.get(name) ?? []);
    return {
      targets: [
        ...argv.slice(start, end),
        ...["--files", "-d", "--directory"].flatMap((name) => parsed.flags.get(name) ?? []),
      ],
      filters: [...hooks, ...writtenFlags(parsed, ["--skip"])],
      ...(directory && { directory }),
    };
  },
  signature: /\.{3}(?:Passed|Failed|\(no files to check\)Skipped)$|^- hook id: /m,
  read(lines) {
    // Hooks that fix files fail once and are run again at once, so each hook's last result counts.
    const hooks = new Map<string, { name: string; result: string; line: number }>();
    lines.forEach((text, line) => {
      const found = RESULT.exec(text);
      if (!found?.[1] || !text.endsWith("..", found.index)) return;
      let end = found.index;
      while (text[end - 1] === ".") end--;
      const name = text.slice(0, end).trim();
      if (name) hooks.set(name, { name, result: found[1], line });
    });
    const having = (result: string) => [...hooks.values()].filter((hook) => hook.result === result);
    const [failed, passed, skipped] = [having("Failed"), having("Passed"), having("Skipped")];
    const decisive = failed[0] ?? passed.at(-1) ?? skipped.at(-1);
    if (!decisive) return readDetails(lines);
    // There is no closing verdict.
    const reading: Reading = {
      outcome: failed.length ? "failed" : passed.length ? "passed" : "empty",
      basis: "progress",
      line: decisive.line,
    };
    if (failed.length) reading.failures = distinct(failed.map(({ name }) => name));
    if (passed.length) reading.passes = distinct(passed.map(({ name }) => name));
    // Details with no failed hook above them: the output starts inside a failure, which a second run may have mended.
    const firstHook = lines.findIndex((text) => RESULT.test(text));
    return !failed.length && readDetails(lines.slice(0, firstHook)).length ? [] : [reading];
  },
  failureSamples: ["ruff.....................................................................Failed"],
};

/** What is printed under a failed hook, for when its own line was cut. */
function readDetails(lines: readonly string[]): Reading[] {
  const line = lines.findIndex((text) => /^- (?:exit code: [1-9]|files were modified by this hook$)/.test(text));
  return line < 0 ? [] : [{ outcome: "failed", basis: "progress", line }];
}
