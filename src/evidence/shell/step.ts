/** Where control goes when the script ends. */
export const END_OK = -1;
export const END_FAILED = -2;

/** Stands in a word for "the exit status with which step N was reached", as `$?` does. */
export const statusMark = (index: number): string => `\uE000${index}\uE001`;
export const STATUS_MARK = /\uE000(\d+)\uE001/;

/** One simple command of a script. Steps are numbered in the order in which they can run. */
export interface Step {
  index: number;
  /** Variables expanded and wrappers removed. What could not be expanded still begins with `$`. */
  argv: string[];
  /** `argv[0]` as a bare lower-case name. */
  program: string;
  /** The command as written. */
  text: string;
  directory: string;
  /** Set when standard output goes to a file (`/dev/null` included). */
  stdout?: { file: string; append: boolean };
  stderrDiscarded?: boolean;
  /** The text of a here-document or here-string. */
  stdin?: string;
  stdinFile?: string;
  pipedFrom?: Step;
  pipedTo?: Step;
  /** Inside `$(…)`, so its output is shown only if the script prints it. */
  captured?: boolean;
  /** Started with `&`. */
  background?: boolean;
  /** It runs in a container or on another machine, where paths mean something else. */
  elsewhere?: boolean;
  /** `xargs` or `find -exec` adds arguments that we cannot see. */
  hiddenArguments?: boolean;
  /** A later stage of a pipeline under `pipefail`. The paths skip it after a failure, though it runs. */
  runsAnyway?: boolean;
  /** The next step, or an end. */
  onSuccess: number;
  onFailure: number;
}

export interface Script {
  steps: Step[];
  /** Part of it could not be parsed or followed. */
  incomplete: boolean;
  /** It ends with `exit $status`, passing on the status with which this step was reached. */
  exitsLike?: number;
}

/** The later stages of the pipeline that a step feeds. */
export function downstream(step: Step): Step[] {
  const stages: Step[] = [];
  for (let next = step.pipedTo; next; next = next.pipedTo) stages.push(next);
  return stages;
}
