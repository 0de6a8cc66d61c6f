// Where a step's output can be seen: in the call's own result, or in a log that was read then or later.
import { resolvePath } from "../base/paths.ts";
import type { CommandResult } from "../session/events.ts";
import { outputLines } from "./runners/output-lines.ts";
import { type Filters, isLogReader } from "./shell/filters.ts";
import { downstream, type Script, type Step } from "./shell/step.ts";

/** What a later call showed of a file. */
export interface LogRead {
  file: string;
  output: string;
  filters: Filters;
}

export interface View {
  lines: readonly string[];
  filters: Filters;
  /** The lines are those of the call's own result, shared with its other steps. */
  shared: boolean;
}

/** A filter that may have done anything. */
export const UNKNOWN_FILTER = ["?"];

const stages = (steps: readonly Step[]): Filters => steps.map((step) => [step.program, ...step.argv.slice(1)]);

/** The files that a step shows, each with what was done to it on the way. */
export function filesShown(step: Step): { file: string; filters: Filters }[] {
  if (!isLogReader(step.program) || step.pipedFrom || (downstream(step).at(-1) ?? step).stdout) return [];
  const filters = stages([step, ...downstream(step)]);
  const operands = step.argv.slice(1).filter((word) => !word.startsWith("-") && word.length < 500);
  const files = operands.map((word) => resolvePath(step.directory, word.replace(/^\$/, "/$")));
  return [...files, ...(step.stdinFile ? [step.stdinFile] : [])].map((file) => ({ file, filters }));
}

/** The files into which a step's output goes, each with the filters that it passed first. */
export function logsOf(step: Step): { file: string; filters: Filters }[] {
  const chain = [step, ...downstream(step)];
  return chain.flatMap((stage, position) => {
    const teed = stage.program === "tee" ? stage.argv.slice(1).filter((word) => !word.startsWith("-")) : [];
    const files = [
      ...teed.map((word) => resolvePath(stage.directory, word.replace(/^\$/, "/$"))),
      ...(stage.stdout ? [stage.stdout.file] : []),
    ];
    return files
      .filter((file) => file !== "/dev/null")
      .map((file) => ({ file, filters: stages(chain.slice(1, position + 1)) }));
  });
}

/** Every view of a step's output, the latest last. */
export function viewsOf(
  step: Step,
  script: Script,
  lines: readonly string[],
  result: CommandResult,
  later: readonly LogRead[],
): View[] {
  const views: View[] = [];
  const logs = logsOf(step);
  const redirected = [step, ...downstream(step)].some((stage) => stage.stdout);
  const own = step.captured ? [UNKNOWN_FILTER] : stages(downstream(step));
  if (!redirected) views.push({ lines, filters: own, shared: true });
  for (const shown of logs.length ? script.steps.slice(step.index + 1).flatMap(filesShown) : []) {
    const log = logs.find(({ file }) => file === shown.file);
    if (log) views.push({ lines, filters: [...log.filters, ...shown.filters], shared: true });
  }
  for (const read of later) {
    const before =
      read.file === result.outputFile
        ? views.findLast((view) => view.shared)?.filters
        : logs.find(({ file }) => file === read.file)?.filters;
    if (before) views.push({ lines: outputLines(read.output), filters: [...before, ...read.filters], shared: false });
  }
  return views;
}
