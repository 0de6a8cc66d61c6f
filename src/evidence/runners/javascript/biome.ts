import type { Reading, Runner } from "../runner.ts";
import { type Flags, matchCommand } from "./command-line.ts";
import { type Report, readReport } from "./report.ts";

const FLAGS: Flags = {
  valued: `--config-path --reporter --reporter-file --max-diagnostics --diagnostic-level --log-level --log-kind
    --log-file --colors --since --only --skip --stdin-file-path --indent-style --line-ending --quote-style --semicolons
    --trailing-commas --vcs-client-kind --vcs-root --vcs-default-branch --reason`,
  inert: "--stdin-file-path",
  filters: "--only --skip --changed --staged --since",
  fixes: "--write --fix --apply --apply-unsafe",
};

const CHECKED = /^(?:Checked|Formatted) (\d+) files? in \d[\d.]*[µnm]?s\b/;
const FOUND = /^Found (\d+) (error|warning)s?\.$/;
const HEADING = /^([^\s:]+)(?::\d+:\d+)? (?:lint\/|assist\/|format |parse |organizeImports ).*━$/;

const REPORT: Report = {
  row(text, previous = "") {
    const files = CHECKED.exec(text)?.[1];
    if (files) return { key: "files", counts: { groups: Number(files) }, conclusive: true };
    // Ruff and tsc print the same words, but not below Biome's count of files.
    const [, digits, word] = FOUND.exec(text) ?? [];
    if (!word || !(CHECKED.test(previous) || FOUND.test(previous))) return undefined;
    return { key: word, counts: word === "error" ? { failed: Number(digits) } : { warnings: Number(digits) } };
  },
  failure: /^[×✖] ([^\s:]+)(?::\d+:\d+)?: (?:lint\/|assist\/|format|parse)/,
  listsAfterSummary: true,
  fatal: /^ *[×✖] (?:Some (?:errors|warnings) were emitted while |Biome exited because the configuration)/,
  empty: /^(?:Checked|Formatted) 0 files in |^ *[×✖] No files were processed/,
};

/** A heading is the same for an error and a warning: the mark two lines down tells. Errors get the concise form. */
function read(lines: readonly string[]): Reading[] {
  const concise = lines.map((text, index) => {
    const file = /^ {2}[×✖] /.test(lines[index + 2] ?? "") ? HEADING.exec(text)?.[1] : undefined;
    return file ? `× ${file}: lint/` : text;
  });
  return readReport(concise, REPORT);
}

const SHARED = {
  kind: "lint",
  languages: ["javascript", "styles"],
  programs: ["biome"],
  failureSamples: ["Found 1 error.", "  × Some errors were emitted while running checks."],
  read,
} as const;

export const biome: Runner = {
  ...SHARED,
  name: "biome",
  match: (argv) => matchCommand(argv, FLAGS, "check", "lint", "ci"),
  signature: /^Checked \d+ files? in \d[\d.]{0,12}[µnm]?s\b|^ {0,2}[×✖] Some (?:errors|warnings) were emitted while /m,
};

export const biomeFormat: Runner = {
  ...SHARED,
  name: "biome format",
  aliases: ["biome"],
  formatter: true,
  match(argv) {
    const found = matchCommand(argv, FLAGS, "format");
    return found?.rewrites ? { ...found, rewrites: "layout" } : found;
  },
};
