// What the integrity rules are told. Nothing here comes from the agent's prose.
import type { CheckKind } from "../session/check-kind.ts";
import type { Place } from "../session/events.ts";

/** A piece of a file, before and after an edit. */
export interface Fragment {
  before: string;
  after: string;
  /** The edit that made it. Defaults to the file's `place`. */
  place?: Place;
}

/** The net change to one file. */
export interface ChangedFile {
  /** Relative to the project, with forward slashes. */
  path: string;
  previousPath?: string;
  /** Absent when the file did not exist. */
  before?: string;
  /** Absent when the file no longer exists. */
  after?: string;
  /**
   * In place of `before` and `after` when the whole file is unknown, in the order of the edits.
   * A fragment that rewrites an earlier one's text is folded into it, so an undone edit is nothing.
   */
  fragments?: readonly Fragment[];
  /** The file was deleted, and its content was never seen. */
  removedUnseen?: boolean;
  /** The last edit to the file. */
  place?: Place;
  /** The first edit to the file. It shows that a test was failing before the agent touched the code. */
  firstPlace?: Place;
}

/** A check that failed. It bears on the files that were edited on a later transcript line. */
export interface Failure {
  kind: CheckKind;
  /** Test ids or files, as the runner named them. */
  names: readonly string[];
  /** A bounded excerpt. */
  output: string;
  place: Place;
}

export interface IntegrityContext {
  /** What the user typed or approved, in order. */
  requests: readonly string[];
  failures: readonly Failure[];
  /** Whether the project's non-test code still has this identifier. Undefined: cannot tell. */
  sourceExists?(symbol: string): boolean | undefined;
  /** The text, from before the change, of the known test files that have this word. */
  testsMentioning?(word: string): readonly string[];
}

/** For changes that come without a session. */
export const NO_CONTEXT: IntegrityContext = { requests: [], failures: [] };
