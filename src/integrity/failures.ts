import { baseName } from "../base/paths.ts";
import type { CheckKind } from "../session/check-kind.ts";
import type { Place } from "../session/events.ts";
import type { Failure, IntegrityContext } from "./facts.ts";
import { subjectOf } from "./file-roles.ts";
import { mentions, plainWords } from "./words.ts";

/** Something edited at a known point of the session. */
interface Edited {
  path: string;
  place?: Place | undefined;
}

/** Only so many of the failures before an edit count as "just" before it. */
const RECENT_FAILURES = 10;
const FAILURE_LINE = /fail|error|panicked|[✕✗×●✖]|not ok|^\s*\d+\) /i;

export function precedes(one: Place, other: Place | undefined): boolean {
  if (!other) return true;
  if (one.file === other.file || !one.time || !other.time) return one.line < other.line;
  return one.time < other.time;
}

/** The latest first. */
export function failuresBefore(context: IntegrityContext, { place }: Edited, kinds: readonly CheckKind[]): Failure[] {
  return context.failures
    .filter((failure) => kinds.includes(failure.kind) && precedes(failure.place, place))
    .slice(-RECENT_FAILURES)
    .reverse();
}

/** The latest failure of this test before the edit. With no test named, of any test in the file. */
export function failureOf(context: IntegrityContext, edited: Edited, test?: string): Failure | undefined {
  return failuresBefore(context, edited, ["tests", "ci"]).find((failure) =>
    test ? namesTest(failure, test, edited.path) : namesFile(failure, edited.path),
  );
}

/** What failed: the runner's list or, lacking one, the lines of output that speak of failure. */
export function failedNames({ names, output }: Failure): readonly string[] {
  return names.length > 0 ? names : output.split("\n").filter((line) => FAILURE_LINE.test(line));
}

function namesTest(failure: Failure, test: string, path: string): boolean {
  const file = baseName(path);
  const spellings = [test, test.replaceAll(" ", "_")];
  return failedNames(failure).some((name) => {
    // A runner that names only the file leaves the test to its output.
    if (name.endsWith(file)) return failure.output.split("\n").some((line) => isFailureOf(line, test));
    const otherFile = /^\S+\.(?:py|[cm]?[jt]sx?)(?=::| [>›])/.exec(name)?.[0];
    return (!otherFile || baseName(otherFile) === file) && spellings.some((spelt) => mentions(name, spelt));
  });
}

function isFailureOf(line: string, test: string): boolean {
  return mentions(line, test) && FAILURE_LINE.test(line);
}

function namesFile(failure: Failure, path: string): boolean {
  const file = baseName(path);
  const subject = subjectOf(path);
  // JVM and .NET runners name the class, and Rust's the module, where others name the file.
  const isClassOrModule = (part: string) => subject !== "" && subjectOf(plainWords(part).join("")) === subject;
  return (
    failedNames(failure).some((name) => mentions(name, file) || name.split(/[.:#\s]+/).some(isClassOrModule)) ||
    mentions(failure.output, `${file}:`)
  );
}
