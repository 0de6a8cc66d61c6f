import { type FlagTable, invocationOf } from "../arguments.ts";
import { outcomeOfCounts } from "../reading.ts";
import { RunLog } from "../run-log.ts";
import type { Invocation, Runner } from "../runner.ts";

const FILTERS = ["-n", "--name", "-i", "--include", "--exclude"];
const FLAGS: FlagTable = {
  valued: [...FILTERS, "-s", "--seed", "-e", "--environment", "-I", "-r"],
  inert: ["-h"],
  filters: FILTERS,
};

/** minitest-reporters and test-unit say "tests" for "runs". */
const SUMMARY = /^(\d+) (?:runs|tests), (\d+) assertions, (\d+) failures, (\d+) errors, (\d+) (?:skips|pendings)/;
const TEST_NAME = /^([A-Z].*?#test_.*?)(?: \[\S+\])?:$/;
/** An exception that ends the process, as Ruby prints it. */
const NOT_LOADED =
  /^\S+:\d+:(?:in [`'].*\(LoadError\)| syntax errors? .*\(SyntaxError\))$|^Tasks: TOP => (?:default => )?test$/;

function rubyInvocation(args: readonly string[]): Invocation | undefined {
  if (args.includes("-c") || args.includes("-e")) return undefined;
  const invocation = invocationOf(args, FLAGS);
  return /(?:_test|(?:^|\/)test_[^/]*)\.rb$/.test(invocation?.targets[0] ?? "") ? invocation : undefined;
}

/** `rails test`, `rake test` and their subtasks, which take `TEST=path` as well. */
function taskInvocation(args: readonly string[]): Invocation | undefined {
  const invocation = invocationOf(args, {
    ...FLAGS,
    inert: ["-h", "-T", "--tasks", "--dry-run"],
    stopsEarly: ["-f", "--fail-fast"],
  });
  const start = invocation?.targets.findIndex((word) => /^(?:t|test(?::\w+)?)$/.test(word)) ?? -1;
  if (!invocation || start < 0 || invocation.targets.slice(0, start).some((word) => !word.includes(":")))
    return undefined;
  const [task = "", ...rest] = invocation.targets.slice(start);
  if (task === "test:prepare") return undefined;
  if (task.includes(":") && task !== "test:all" && task !== "test:db") invocation.filters.push(task);
  for (const word of rest) if (/^(?:N|X|TESTOPTS)=(?!-v$|--verbose$)/.test(word)) invocation.filters.push(word);
  const paths = rest
    .map((word) => word.replace(/^TEST=/, ""))
    .filter((word) => !word.includes("=") && /\/.|\.rb\b/.test(word));
  return { ...invocation, targets: paths };
}

export const minitest: Runner = {
  name: "minitest",
  kind: "tests",
  aliases: ["rails test", "rake test"],
  languages: ["ruby"],
  programs: ["rails", "rake", "ruby"],
  match(argv) {
    if (argv[0] !== "ruby") return taskInvocation(argv.slice(1));
    return /(?:^|\/)(?:rails|rake)$/.test(argv[1] ?? "")
      ? taskInvocation(argv.slice(2))
      : rubyInvocation(argv.slice(1));
  },
  signature: /^\d{1,9} (?:runs|tests), \d{1,9} assertions, \d{1,9} failures, /m,
  failureSamples: ["Failure:", "Error:", "3 runs, 2 assertions, 1 failures, 1 errors, 0 skips"],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const summary = SUMMARY.exec(text);
      const name = /^(?: *\d+\) )?(?:Failure|Error):$/.test(lines[line - 1] ?? "") && TEST_NAME.exec(text)?.[1];
      if (summary) {
        const [failed, skipped] = [Number(summary[3]) + Number(summary[4]), Number(summary[5])];
        const counts = {
          passed: Number(summary[1]) - failed - skipped,
          failed,
          skipped,
          assertions: Number(summary[2]),
        };
        log.close(outcomeOfCounts(counts), line, counts);
      } else if (name) log.failed(line, name);
      else if (!log.last && NOT_LOADED.test(text)) log.failed(line);
    });
    return log.finish();
  },
};
