// Tells a person's own words from the logs, diffs and quotations that they pasted among them.

const FENCE = /^\s*(`{3,}(?![^`]*`)|~{3,}|"""$)/;
const OPENING_TAG = /^\s*<([a-z][\w-]{2,40})(?: [^>]{0,200})?>/;

const MACHINE_LINE = new RegExp(
  [
    /^\s*[>$❯⏺⎿│┃╭╰├└┌⨯✗✘×●]/,
    /^\W*(?=[a-f]*\d)[\da-f]{7,40}[: ]/,
    /^\s*(?:[{}]|\[[{"]|"[\w-]+":)/,
    /^\s*\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d|^\s*\[?\d\d:\d\d:\d\d/,
    /^\s*[\w./\\@-]+\.\w{1,5}[:(]\d+[:,)]\d*\)?:? /,
    /^\s*(?:at \S+ \(|at \S+:\d|File ".+", line \d|Traceback |goroutine \d|panic: |Caused by: )/,
    /^\s*(?:--- (?:FAIL|PASS|a\/)|\+\+\+ b\/|=== |@@ |diff --git |E {3}|FAIL(?:ED)?\b|PASS(?:ED)?\b|ok {2})/,
    /^\s*\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|TRACE|FATAL|TODO|FIXME)\b[\]: ]/,
    /^\s*(?:npm (?:ERR!|WARN|warn|error|notice)|(?:remote|fatal|hint|help|error|warning)(?:\[\w+\])?: |= (?:note|help):)/,
    /^\s*\w*(?:Error|Exception|Warning)(?: \[\w+\])?: /,
    /^\s*(?:(?:create|delete) mode \d|\d+ +\||\d+→|\d+:\d+ +(?:error|warning) |\/\/|\/\*)/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** "Here is the log:" */
const ANNOUNCES_PASTE =
  /\b(?:logs?|output|errors?|trace(?:back)?|stderr|stdout|says|said|prints?|printed|wrote|shows|getting|get this|got this)\b[^.:]{0,25}:\s*$/i;
const IS_LIST_ITEM = /^\s*(?:[-*•]|\d{1,2}[.)]) /;

export type LineKind = "own" | "pasted" | "code" | "fence";

/** One kind for each line. What is pasted runs on to the next blank line. */
export function kindsOfLines(lines: readonly string[], isPlan: boolean): LineKind[] {
  let closer: string | undefined;
  let inPaste = false;
  let announced = false;
  return lines.map((line, index) => {
    const fence = FENCE.exec(line)?.[1];
    if (closer) {
      const isTag = closer.startsWith("<");
      const closes = isTag ? line.includes(closer) : fence?.startsWith(closer);
      if (closes) closer = undefined;
      return isTag ? "pasted" : closes ? "fence" : "code";
    }
    if (fence) {
      [closer, inPaste, announced] = [fence, false, false];
      return "fence";
    }
    if (isPlan) return /^\s*>/.test(line) ? "pasted" : "own";
    if (!line.trim()) {
      inPaste = false;
      return "own";
    }
    const tag = OPENING_TAG.exec(line)?.[1];
    if (tag && /log|output|error|past|std|file|result|trace|quote/.test(tag)) {
      if (!line.includes(`</${tag}>`) && lines.some((later, at) => at > index && later.includes(`</${tag}>`)))
        closer = `</${tag}>`;
      return "pasted";
    }
    const isMachine = MACHINE_LINE.test(line);
    if (inPaste && !isMachine && isAddressed(line)) inPaste = false;
    else inPaste ||= isMachine || (announced && !IS_LIST_ITEM.test(line));
    announced = !inPaste && ANNOUNCES_PASTE.test(line);
    return inPaste ? "pasted" : "own";
  });
}

/** People often go on typing right below a paste. Programs say "Please", but not these. */
function isAddressed(line: string): boolean {
  return /^(?:(?:can|could) (?:you|we) |let'?s |also,? |fix (?:it|this|that)\b|I(?:'d| want| think| need) )/i.test(
    line,
  );
}

/** The request with every pasted line emptied. */
export function ownWords(text: string, isPlan = false): string {
  const lines = text.split("\n");
  const kinds = kindsOfLines(lines, isPlan);
  return lines.map((line, index) => (kinds[index] === "own" ? line : "")).join("\n");
}
