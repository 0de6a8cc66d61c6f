import type { Reading, Runner } from "../runner.ts";
import { flags, type PythonFlags } from "./command-line.ts";
import { type EnvironmentResult, environmentInvocation, readEnvironments } from "./environments.ts";

const FLAGS: PythonFlags = {
  valued: flags(`-e -m -f -c --conf -p --parallel -x --override -s --skip-missing-interpreters --skip-env --workdir
    --root --runner --result-json --hashseed --discover --installpkg --colored --stderr-color --exit-and-dump-after`),
  inert: flags("-l -a --listenvs --listenvs-all --showconfig --help-ini -n --notest --devenv -b --pkg-only"),
  filters: ["--skip-env"],
  stopsEarly: ["--fail-fast"],
};
const RUNS = new Set(flags("run r run-parallel p legacy le"));

/** A failure that the project chose to ignore is neither a pass nor a failure. */
const RESULT = /^ {0,2}([\w.-]{1,100}): (OK|FAIL|SKIP|IGNORED FAIL)(?: code -?\d+)? (?:\([\d.]+[= ]|[✔✖⚠] in )/;
const RESULT_OF_TOX_3 = /^(?:ERROR: {1,3}| {2})([\w.-]{1,100}): commands (succeeded|failed)$/;
const CLOSING = /^ {0,2}(congratulations :\)|evaluation failed :\()/;

export const tox: Runner = {
  name: "tox",
  kind: "tests",
  languages: ["python"],
  programs: ["tox"],
  match: (argv) =>
    environmentInvocation(argv, FLAGS, ["-e", "-m", "-f"], ([command]) =>
      !command || RUNS.has(command) ? [] : undefined,
    ),
  signature:
    /^ {2}(?:congratulations :\)|evaluation failed :\()|^ {2}[\w.-]{1,100}: (?:OK|FAIL code \d{1,3}) \(\d{1,9}\.\d\d[= ]/m,
  read(lines) {
    const readings: (Reading | undefined)[] = [];
    let results: EnvironmentResult[] = [];
    lines.forEach((text, line) => {
      const [, name, word] = RESULT.exec(text) ?? RESULT_OF_TOX_3.exec(text) ?? [];
      if (name) results.push({ name, outcome: outcomeOf(word), line });
      const closing = CLOSING.exec(text)?.[1];
      if (!closing) return;
      const outcome = closing.startsWith("congratulations") ? "passed" : "failed";
      const reading = readEnvironments(results, "summary");
      // Tests that passed in a failed run: the failure is another environment's, perhaps one that was cut off.
      if (reading?.outcome === "passed" && outcome === "failed") reading.basis = "progress";
      readings.push(results.length ? reading : { outcome, basis: "summary", line });
      results = [];
    });
    return [...readings, readEnvironments(results, "progress")].filter((reading) => reading !== undefined);
  },
  failureSamples: [
    "  py311: FAIL code 1 (0.28=setup[0.23]+cmd[0.04] seconds)",
    "  evaluation failed :( (0.68 seconds)",
  ],
};

function outcomeOf(word: string | undefined): Reading["outcome"] {
  if (word === "OK" || word === "succeeded") return "passed";
  return word === "FAIL" || word === "failed" ? "failed" : "empty";
}
