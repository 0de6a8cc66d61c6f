import type { Place } from "../session/events.ts";
import type { ChangedFile, Failure, IntegrityContext } from "./facts.ts";
import type { Severity } from "./finding.ts";
import type { Wording } from "./requests.ts";
import type { ChangedLine, Revision } from "./revisions.ts";
import type { SettingChanges } from "./settings/lines.ts";
import type { SourceChange } from "./source-change.ts";
import type { Arrivals } from "./tests/arrivals.ts";
import type { Comparison } from "./tests/compare.ts";

/** The whole change, as every rule sees it. */
export interface Change {
  files: readonly ChangedFile[];
  revisions: readonly Revision[];
  tests: Comparison;
  arrivals: Arrivals;
  source: SourceChange;
  settings: SettingChanges;
  context: IntegrityContext;
  /** The user's requests, clause by clause. */
  clauses: readonly string[];
}

/** What a rule saw. It becomes a finding once the user's requests have been weighed. */
export interface Suspicion {
  severity: Severity;
  path: string;
  place?: Place | undefined;
  line?: number | undefined;
  test?: string | undefined;
  summary: string;
  excerpt: string;
  /** The failure that the edit makes go away. */
  failure?: Failure | undefined;
  /** Other words by which the user may have asked for it. */
  aliases?: readonly string[];
}

export interface Rule {
  id: string;
  /** One line. */
  description: string;
  next: string;
  askedFor: Wording;
  find(change: Change): Iterable<Suspicion>;
}

export function atLine(revision: Revision, { text, index }: Pick<ChangedLine, "text" | "index">) {
  const { path, place, isFragment, afterLines } = revision;
  const line = isFragment || afterLines.length === 0 ? undefined : Math.min(index + 1, afterLines.length);
  return { path, place, line, excerpt: text };
}

export function warningIf(condition: unknown): Severity {
  return condition ? "warning" : "notice";
}
