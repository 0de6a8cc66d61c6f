import type { Runner } from "../runner.ts";
import { flags, type PythonFlags, pythonInvocation } from "./command-line.ts";

const VALUED: Readonly<Record<string, readonly string[]>> = {
  build: flags("-o --outdir -C --config-setting --config-json --installer --env-dir --sdist-extract-dir"),
  uv: flags(`-o --out-dir -p --python --package -b --build-constraints -C --config-setting --directory --project
    --index --default-index -i --index-url --extra-index-url -f --find-links --cache-dir --config-file --color
    --exclude-newer --link-mode`),
  poetry: flags("-f --format -o --output -l --local-version -c --config-settings -C --directory -P --project"),
  hatch: flags("-t --target -e --env -p --project --config -d --directory"),
};

/** pip also says "Successfully built", of its dependencies, but names no archive. */
const BUILT = /^Successfully built \S{1,300}\.(?:whl|tar\.gz)(?: |$)/;
/** poetry and hatch name each archive and never sum up. */
const ARCHIVE = /^(?: {1,2}- Built |dist[\\/])\S{1,300}\.(?:whl|tar\.gz)$/;
const FAILED =
  /^(?:ERROR (?:Backend |Source .{1,300} does not appear|Missing dependencies)|(?:error:| {2}×) Failed to build `)/;

export const pythonBuild: Runner = {
  name: "python build",
  kind: "build",
  languages: ["python"],
  programs: ["build", "pyproject-build", "uv", "poetry", "hatch", "hatchling"],
  match([program = "", ...args]) {
    const tool = program === "pyproject-build" ? "build" : program === "hatchling" ? "hatch" : program;
    const table: PythonFlags = {
      valued: VALUED[tool],
      inert: ["-V", "--list", "--hooks-only"],
      targets: ["--package"],
    };
    const invocation = pythonInvocation(args, table, tool === "build" ? undefined : "build");
    // hatch's positional is where the archives go.
    return invocation && tool === "hatch" ? { ...invocation, targets: [] } : invocation;
  },
  signature: /^Successfully built \S{1,300}\.(?:whl|tar\.gz)\b|^ERROR Backend (?:subprocess|operation) /m,
  read(lines) {
    const failed = lines.findIndex((text) => FAILED.test(text));
    if (failed >= 0) return [{ outcome: "failed", basis: "summary", line: failed }];
    const built = lines.findLastIndex((text) => BUILT.test(text));
    if (built >= 0) return [{ outcome: "passed", basis: "summary", line: built }];
    const archive = lines.findLastIndex((text) => ARCHIVE.test(text));
    const stoppedMidway = lines.some(
      (text, line) => line > archive && /^(?: {1,2}- )?Building |^Traceback /.test(text),
    );
    return archive < 0 || stoppedMidway ? [] : [{ outcome: "passed", basis: "progress", line: archive }];
  },
  failureSamples: [
    "ERROR Backend subprocess exited when trying to invoke build_wheel",
    "error: Failed to build `/project`",
  ],
};
