import { type FlagTable, invocationOf } from "../arguments.ts";
import type { Runner } from "../runner.ts";
import { distinct } from "./names.ts";

const FLAGS: FlagTable = {
  valued:
    "-e --exclude -i --include -f --format -o --enable -P --source-path -s --shell -S --severity -W --wiki-link-count --rcfile".split(
      " ",
    ),
  inert: ["-V", "--list-optional"],
  filters: ["-i", "--include"],
};

const PLACE = /^In (.+) line \d+:$/;
const POINTER = /^ *\^[-^]* SC\d{4}\b/;
const GCC = /^(\S.{0,300}?):\d+:\d+: (?:error|warning|note): .* \[SC\d{4}\]$/;
const WIKI_LINK = /^ {0,2}https:\/\/www\.shellcheck\.net\/wiki\/SC\d{4} -- /;

export const shellcheck: Runner = {
  name: "shellcheck",
  kind: "lint",
  languages: ["shell"],
  silentOnSuccess: true,
  programs: ["shellcheck"],
  match: (argv) => invocationOf(argv.slice(1), FLAGS),
  signature: /[-^] SC\d{4}(?: \([a-z]{4,7}\))?: | \[SC\d{4}\]$|^ {2}https:\/\/www\.shellcheck\.net\/wiki\/SC/m,
  read(lines) {
    const files: string[] = [];
    let failed = 0;
    let first: number | undefined;
    lines.forEach((text, line) => {
      const gcc = GCC.exec(text);
      const file = (gcc ?? PLACE.exec(text))?.[1];
      if (file) files.push(file);
      const isProblem = gcc !== null || POINTER.test(text);
      if (isProblem) failed++;
      if (isProblem || WIKI_LINK.test(text)) first ??= line;
    });
    if (first === undefined) return [];
    const details = {
      ...(failed > 0 && { counts: { failed } }),
      ...(files.length > 0 && { failures: distinct(files) }),
    };
    return [{ outcome: "failed", basis: "progress", line: first, ...details }];
  },
  failureSamples: ["In run.sh line 2:", "     ^-- SC2086 (info): Double quote to prevent globbing and word splitting."],
};
