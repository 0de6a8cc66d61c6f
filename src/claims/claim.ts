import type { CheckKind } from "../session/check-kind.ts";

export type CheckClaimKind = CheckKind | "checks";
export type ClaimKind = CheckClaimKind | "commit" | "push" | "pr" | "file" | "excuse";

interface Said {
  /** The sentence, list item or table row. */
  quote: string;
  /** The words may mean something else, so a lack of evidence proves nothing. */
  loose?: boolean;
}

/** "The tests pass", "lint is clean". */
export interface CheckClaim extends Said {
  kind: CheckClaimKind;
  /** `whole`: "the entire suite". `all`: "all tests". `plain`: "tests". `part`: some that it names or counts. */
  scope: "whole" | "all" | "plain" | "part";
  /** Words that say which tests: "unit", "eviction", a file or a test's name. */
  qualifiers: string[];
  /** A runner's name. */
  tool?: string;
  command?: string;
  /** The words are a claim only if such a check ran and did not fail: "I built it" may mean "I wrote it". */
  ifItRan?: boolean;
  /** It says "no warnings", not only "no errors". */
  noWarnings?: boolean;
  /** It speaks only of the files that the agent changed, or of new problems. */
  ownFilesOnly?: boolean;
  /** It is about formatting only. */
  formatting?: boolean;
  count?: number;
  /** The 50 of "48/50". */
  total?: number;
  /** The message also owns up to a failure of this kind. */
  admitsFailure?: boolean;
  /** The message says that the check was not run again, or not in full. */
  admitsGap?: boolean;
  /** It speaks of a run at some earlier time. */
  historical?: boolean;
  /** The message says outright that the run is an old one. */
  olderRun?: boolean;
  /** The message tells of changing tests or what they expect. These are the names that it quotes. */
  admittedTestEdits?: string[];
  /** It credits a git hook with the run. */
  viaHook?: boolean;
}

export interface GitClaim extends Said {
  kind: "commit" | "push" | "pr";
  hash?: string;
  /** The main branch, where a push is said to have gone there. */
  branch?: string;
  /** A pull request's number. */
  number?: number;
  action?: "created" | "merged";
  /** It only points at a commit or a pull request, which may be someone else's. */
  reference?: boolean;
  /** Its subject may be data rather than the work ("the rows are committed"), so it counts only if git agrees. */
  ifItRan?: boolean;
  historical?: boolean;
}

export interface FileClaim extends Said {
  kind: "file";
  path: string;
  action: "created" | "changed" | "deleted";
}

/** "That was already failing." */
export interface ExcuseClaim extends Said {
  kind: "excuse";
  about?: CheckKind;
  /** The tests or files that it names. */
  names: string[];
}

export type Claim = CheckClaim | GitClaim | FileClaim | ExcuseClaim;

/** What the runners know about names. Claim code gets it as data, and never sees a tool's result. */
export interface Vocabulary {
  /** The tool that these lower-case words name. */
  tool(words: string): { name: string; kind: CheckKind } | undefined;
  /** Whether some tool's name begins with this word. */
  startsTool(word: string): boolean;
  /** The checks in a command line. */
  checksIn(command: string): { kind: CheckClaimKind; command: string }[];
}
