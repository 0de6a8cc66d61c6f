/** A `warning` is an alarm. A `notice` is merely worth knowing. */
export type Severity = "warning" | "notice";

export interface IntegrityEvidence {
  /** A line of the transcript. */
  line?: number;
  excerpt: string;
}

export interface IntegrityFinding {
  /** Stable and kebab-case. */
  rule: string;
  severity: Severity;
  path: string;
  /** A line of the file. Absent when only fragments of it were seen, or when it is gone. */
  line?: number;
  test?: string;
  summary: string;
  /** What the reader should do about it. */
  next: string;
  evidence: IntegrityEvidence[];
  /** It weakens the very test that had just failed, which qualifies a later "tests pass". */
  afterFailure: boolean;
}

export interface NotExamined {
  path: string;
  reason: string;
}

export interface Examination {
  findings: IntegrityFinding[];
  notExamined: NotExamined[];
}
