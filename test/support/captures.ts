import { readdirSync, readFileSync } from "node:fs";
import { outputLines } from "../../src/evidence/runners/output-lines.ts";

const ROOT = new URL("../fixtures/runners/", import.meta.url);

/**
 * One runner output from `fixtures/runners/<folder>/<name>.txt`: a header of `key: value` lines
 * (`command`, `version`, `exit`, and `source` where it was not captured from a real run), `---`, the output.
 */
export function capture(id) {
  const text = readFileSync(new URL(`${id}.txt`, ROOT), "utf8");
  const end = text.indexOf("\n---\n");
  const header = Object.fromEntries(
    text
      .slice(0, end)
      .split("\n")
      .map((line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 1).trim()]),
  );
  const output = text.slice(end + 5);
  return { id, ...header, exit: Number(header.exit), output, lines: outputLines(output) };
}

export function allCaptures() {
  return readdirSync(ROOT).flatMap((folder) =>
    readdirSync(new URL(`${folder}/`, ROOT)).map((file) => capture(`${folder}/${file.replace(/\.txt$/, "")}`)),
  );
}

/** A runner's readings of some lines, with the deciding line's text in place of its index. */
export function readings(runner, lines) {
  return runner.read(lines).map((reading) => ({ ...reading, line: lines[reading.line] }));
}
