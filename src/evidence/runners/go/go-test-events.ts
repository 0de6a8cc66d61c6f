import { diagnosticOf } from "./problems.ts";

/** One line of `go test` that bears on the result. `end` is the bare FAIL that closes a failing run. */
export interface TestEvent {
  of: "test" | "package" | "end";
  result: "pass" | "fail" | "skip";
  name: string;
  line: number;
}

type Fact = Omit<TestEvent, "line">;

/** Only subtests are indented, and their names have a slash. Other indented results are some test's log. */
const TEST = /^(?:| +(?=--- \w{4}: [^\s/]+\/))--- (PASS|FAIL|SKIP): (\S+) \(\d/;
/** With `-cover`, the names of packages that have no tests can run into the next line. */
const OK = /^(?:\t?\S+\t\t)*ok\s+(\S+)\s+(?:\d+\.\d+s|\(cached\))/;
const FAILED = /^(?:\t?\S+\t\t)*FAIL\s+(\S+)\s+(?:\d+\.\d+s$|\[(?:build|setup) failed\])/;
const NO_TESTS = /^\?\s+(\S+)\s+\[no test files\]|^(no packages to test)$/;
const TEST_BUILD = /^# (\S+) \[\S+\.test\]$/;
/** A test binary prints a bare FAIL too, and one of these follows it. */
const AFTER_BINARY = /^(?:FAIL\s|exit status \d|coverage: )/;

const JSON_OUTPUT = /"Output":"((?:[^"\\]|\\.)*)/;
const JSON_RESULT = /"Action":"(pass|fail|skip)","Package":"([^"]+)"(?:,"Test":"([^"]+)")?/;

function resultOf(word: string): Fact["result"] {
  const lower = word.toLowerCase();
  return lower === "pass" || lower === "fail" ? lower : "skip";
}

function factOfText(text: string): Fact | undefined {
  const [, result, test] = TEST.exec(text) ?? [];
  if (result && test) return { of: "test", result: resultOf(result), name: test };
  const ok = OK.exec(text)?.[1];
  if (ok) return { of: "package", result: text.includes("[no tests to run]") ? "skip" : "pass", name: ok };
  const failed = FAILED.exec(text)?.[1];
  if (failed) return { of: "package", result: "fail", name: failed };
  const none = NO_TESTS.exec(text);
  if (none) return { of: "package", result: "skip", name: none[1] ?? "" };
  return text.startsWith("panic: test timed out after ") ? { of: "test", result: "fail", name: "" } : undefined;
}

/** `-json` reports each result twice, as text and then as an action, and a `grep` may keep either. */
function factOfJson(text: string, reported: Set<string>): Fact | undefined {
  const output = JSON_OUTPUT.exec(text)?.[1];
  if (output !== undefined) {
    const fact = factOfText(output.replaceAll("\\t", "\t").replace(/\\n$/, ""));
    if (fact) reported.add(fact.name);
    return fact;
  }
  const [, action, pkg, test] = JSON_RESULT.exec(text) ?? [];
  const name = test ?? pkg;
  if (!action || !name || reported.delete(name)) return undefined;
  return { of: test ? "test" : "package", result: resultOf(action), name };
}

function factOfPlain(text: string, next: string): Fact | undefined {
  if (text === "FAIL") return { of: AFTER_BINARY.test(next) ? "test" : "end", result: "fail", name: "" };
  // The same heading stands over a C compiler's warnings.
  const unbuilt = TEST_BUILD.exec(text)?.[1];
  if (unbuilt && diagnosticOf(next)) return { of: "test", result: "fail", name: "" };
  return factOfText(text);
}

export function testEvents(lines: readonly string[]): TestEvent[] {
  const reported = new Set<string>();
  return lines.flatMap((text, line) => {
    const fact = text.startsWith('{"') ? factOfJson(text, reported) : factOfPlain(text, lines[line + 1] ?? "");
    return fact ? [{ ...fact, line }] : [];
  });
}
