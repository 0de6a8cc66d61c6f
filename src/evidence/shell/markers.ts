// What a script prints itself (`echo "exit: $?"`, `&& echo OK`, `echo "=== lint ==="`) tells which way it
// went, and divides its output between the commands. It is never a tool's result.
import type { Fact } from "./statuses.ts";
import { type Script, STATUS_MARK, type Step } from "./step.ts";

const MAX_MARKERS = 60;

export interface Markers {
  facts: Fact[];
  /** The line at which each step that was seen printing printed. */
  lineOf: Map<number, number>;
  /** Every line that the script printed itself. */
  ownLines: Set<number>;
}

/** The text that an `echo` or a simple `printf` writes. */
export function printedText({ program, argv }: Pick<Step, "program" | "argv">): string | undefined {
  if (program === "echo") {
    const flags = /^-[neE]+$/.test(argv[1] ?? "") ? (argv[1] ?? "") : "";
    const text = argv.slice(flags ? 2 : 1).join(" ");
    return `${flags.includes("e") ? unescaped(text) : text}${flags.includes("n") ? "" : "\n"}`;
  }
  if (program !== "printf") return undefined;
  const [format = "", ...values] = argv.slice(argv[1] === "--" ? 2 : 1);
  const rounds: string[] = [];
  do rounds.push(unescaped(format).replace(/%[sd]/g, () => values.shift() ?? ""));
  while (values.length && /%[sd]/.test(format) && rounds.length < 1000);
  return rounds.join("");
}

function unescaped(text: string): string {
  return text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
}

/** `complete`: nothing was cut from the output, so a marker that is absent was not printed. */
export function findMarkers({ steps }: Script, lines: readonly string[], complete: boolean): Markers {
  const markers: Markers = { facts: [], lineOf: new Map(), ownLines: new Set() };
  const printers = steps.filter(
    (step) => (step.program === "echo" || step.program === "printf") && !step.stdout && !step.captured,
  );
  let from = 0;
  for (const step of printers.slice(0, MAX_MARKERS)) {
    const templates = (printedText(step) ?? "")
      .split("\n", 50)
      .map((line) => line.trim())
      .filter(Boolean);
    for (const [position, template] of templates.entries()) {
      const [before = "", marked, after = ""] = template.split(STATUS_MARK);
      if (marked === undefined && template.includes("$")) continue;
      const line = lines.findIndex(
        (text, index) =>
          index >= from &&
          (marked === undefined ? text.trim() === template : statusIn(text.trim(), before, after) !== undefined),
      );
      if (line < 0) {
        if (complete && !step.pipedTo && position === 0 && marked === undefined)
          markers.facts.push({ about: "ran", step: step.index, ran: false });
        continue;
      }
      from = line + 1;
      markers.ownLines.add(line);
      if (!markers.lineOf.has(step.index)) markers.facts.push({ about: "ran", step: step.index, ran: true });
      markers.lineOf.set(step.index, line);
      if (marked !== undefined)
        markers.facts.push({
          about: "entry",
          step: Number(marked),
          ok: statusIn(lines[line]?.trim() ?? "", before, after) === 0,
        });
    }
  }
  return markers;
}

function statusIn(line: string, before: string, after: string): number | undefined {
  if (!line.startsWith(before)) return undefined;
  const [, digits, rest = ""] = /^(\d{1,3})(?!\d)(.*)/.exec(line.slice(before.length)) ?? [];
  const fits = after.includes("$") ? rest.startsWith(after.slice(0, after.indexOf("$"))) : rest === after;
  return digits !== undefined && fits ? Number(digits) : undefined;
}

/** The lines between the markers that stand around a step. */
export function segmentOf(step: Step, lines: readonly string[], { lineOf }: Markers): string[] {
  let [start, end] = [0, lines.length];
  for (const [index, line] of lineOf) {
    if (index < step.index) start = Math.max(start, line + 1);
    else end = Math.min(end, line);
  }
  return lines.slice(start, end);
}
