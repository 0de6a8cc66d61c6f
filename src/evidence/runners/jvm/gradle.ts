import { type Arguments, flagValue, hasFlag, splitArguments } from "../arguments.ts";
import type { Invocation } from "../runner.ts";

export const GRADLE_PROGRAMS = ["gradle", "gradlew"];
export const VERDICT = /^BUILD (SUCCESSFUL|FAILED) in \d/;

const VALUED = [
  "-x --exclude-task --tests -p --project-dir -b --build-file -c --settings-file -g --gradle-user-home -I",
  "--init-script -D -P --system-prop --project-prop --console --warning-mode --max-workers --include-build",
  "--project-cache-dir --priority --task",
].flatMap((words) => words.split(" "));
const INERT = ["-h", "--help", "-v", "--version", "-m", "--dry-run", "--test-dry-run", "-t", "--continuous"];

/** `:app:test` is the task `test` of the project `:app`. */
export function taskName(path: string): string {
  return path.slice(path.lastIndexOf(":") + 1);
}

/** `test`, `integrationTest` and `testDebugUnitTest`, but not the tasks that prepare or lint them. */
export function isTestTask(path: string): boolean {
  const name = taskName(path);
  const other =
    /^(?:compile|assemble|clean|process|generate|package|install|link|lint|checkstyle|pmd|spotbugs|detekt|ktlint|kapt|ksp|pre|merge|bundle|javaPre)/;
  return /^(?:test|testDebug|testRelease|\w+Tests?)$/.test(name) && !other.test(name);
}

/** The task that a line reports as failed. */
export function failedTask(text: string): string | undefined {
  return (/^> Task (:\S+) FAILED$/.exec(text) ?? /^Execution failed for task '(:[^']+)'/.exec(text))?.[1];
}

export function brokenSource(text: string): string | undefined {
  return (/^ *(\S+\.java):\d+: error: /.exec(text) ?? /^e: (?:file:\/\/)?(\S+\.kt):/.exec(text))?.[1];
}

export interface GradleCommand {
  args: Arguments;
  tasks: string[];
  excluded: string[];
  invocation: Invocation;
}

/** A command that asks for at least one task that `wanted` accepts. Only those tasks give targets. */
export function gradleCommand(
  argv: readonly string[],
  wanted: (name: string, excluded: string[]) => boolean,
): GradleCommand | undefined {
  const args = splitArguments(argv.slice(1), VALUED);
  const excluded = ["-x", "--exclude-task"].flatMap((name) => args.flags.get(name) ?? []);
  const tasks = args.positionals.filter((task) => !excluded.includes(task) && wanted(taskName(task), excluded));
  if (!tasks.length || hasFlag(args, ...INERT)) return undefined;
  const projects = tasks.map((task) => task.slice(0, Math.max(0, task.lastIndexOf(":"))));
  const invocation: Invocation = { targets: projects.includes("") ? [] : [...new Set(projects)], filters: [] };
  const directory = flagValue(args, "-p", "--project-dir");
  if (directory) invocation.directory = directory;
  return { args, tasks, excluded, invocation };
}
