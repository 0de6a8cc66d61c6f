import { stripVTControlCharacters } from "node:util";

/** Longer lines are data, not a runner's verdict, and cutting them bounds every pattern's work. */
const MAX_LINE_LENGTH = 1000;
/** gh prints a whole list of checks as one line of JSON. */
const MAX_JSON_LENGTH = 30_000;

/** What task runners and containers put before each line of the tool that they run. */
const PREFIX = new RegExp(
  [
    /^(?!(?:https?|file|node):)[@\w./-]{1,80}:[a-z][\w:-]{0,40}:(?: |$)/, // turbo
    /^[@\w.-]{1,60}\/[\w./-]{1,60} [a-z][\w:-]{0,40}:(?: |$)/, // pnpm -r, bun --filter
    /^\[(?!(?:info|warn|warning|error|debug|build)\])[a-z\d][a-z\d:_-]{0,40}\](?: |$)/, // mise, concurrently
    /^[\w.-]{1,60}[-_]\d{1,3} {1,20}\|(?: |$)/, // docker compose
    /^[^\t]{1,100}\t[^\t]{1,100}\t\uFEFF?\d{4}-\d\d-\d\dT[\d:.]{8,20}Z ?/, // GitHub Actions logs
  ]
    .map((pattern) => pattern.source)
    .join("|"),
);

/** Output as a terminal would have shown it, without colours or task-runner prefixes. */
export function outputLines(output: string): string[] {
  return output.split("\n").map((raw) => {
    const line = raw.trimEnd();
    const redrawn = line
      .slice(line.lastIndexOf("\r") + 1)
      .slice(0, /^[[{]["{]/.test(line) ? MAX_JSON_LENGTH : MAX_LINE_LENGTH);
    const plain = redrawn.includes("\u001b") ? stripVTControlCharacters(redrawn).trimEnd() : redrawn;
    return plain.replace(PREFIX, "");
  });
}
