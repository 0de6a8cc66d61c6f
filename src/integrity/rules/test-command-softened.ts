import { baseName } from "../../base/paths.ts";
import { failuresBefore } from "../failures.ts";
import { atLine, type Rule, warningIf } from "../rule.ts";
import { checkRunBy, NARROWS } from "../settings/commands.ts";
import { ancestryOf, replacedBy } from "../settings/lines.ts";
import { failureNamedIn, softenedCommands, testFilesIn } from "../settings/softening.ts";

const SWITCHES_OFF =
  /<(?:skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>true|\b(?:ignoreFailures|dangerouslyIgnoreUnhandledErrors)\W{1,4}true|<IsTestProject>false|\btest\.enabled = false|\bexitstatus = 0/;
const EXCLUDES =
  /testPathIgnorePatterns|testIgnore|collect_ignore|norecursedirs|filter_run_excluding|exclude[-_]?pattern|excludeTests|<Compile Remove|add_marker\(.*(?:skip|xfail)/i;
const RUNNER_SETTINGS = /vitest|vite\.|jest|mocha|playwright|surefire|\btest\b\W{1,4}$|pom\.xml|phpunit/m;
const OTHER_TOOL = /coverage|omit|jacoco|lint|ruff|mypy|optimizeDeps|watch|<exclusion|dependenc/i;

export const testCommandSoftened: Rule = {
  id: "test-command-softened",
  description: "A test command or the runner's settings now leave tests out, or ignore their failure.",
  next: "Restore the command, and run the tests that it left out.",
  askedFor: {
    action:
      /\b(?:exclud(?:e|ed|ing)|ignor(?:e|ed)|skip(?:ped)?|deselect|leave out|disable|remove|drop|only run|run only|split|non-?blocking|(?:allow|let) .{0,40}fail)\b/i,
    object: /\b(?:tests?|specs?|suites?|lint\w*|script|target)\b/i,
  },
  *find(change) {
    yield* softenedCommands(change, "settings");
    for (const line of change.settings.added) {
      const { revision, text } = line;
      if (revision.role !== "settings" || checkRunBy(text)) continue;
      const at = atLine(revision, line);
      if (SWITCHES_OFF.test(text) && !/<profile>|checkstyle|spotbugs|pmd/i.test(ancestryOf(line))) {
        const [failure] = failuresBefore(change.context, revision, ["tests"]);
        yield { ...at, failure, severity: "warning", summary: "The build no longer fails when tests do." };
        continue;
      }
      const ancestry = ancestryOf(line);
      const isOption = /addopts/.test(ancestry) || baseName(revision.path) === ".rspec";
      const isExclusion =
        /\b(?:excludes?|ignore)\b/.test(ancestry) && RUNNER_SETTINGS.test(`${revision.path}\n${ancestry}`);
      const narrows = isOption
        ? text.match(NARROWS)?.some((one) => !replacedBy(line).join().includes(one))
        : EXCLUDES.test(ancestry) || isExclusion;
      if (!narrows || (!isOption && OTHER_TOOL.test(ancestry)) || !/["'<*/-]/.test(text)) continue;
      const former = replacedBy(line).join("\n");
      const files = testFilesIn(text).filter((file) => !former.includes(file));
      const failure = failureNamedIn(change, line);
      const severity = warningIf(failure || files.length > 0 || /--deselect|-k\b/.test(text));
      yield {
        ...at,
        failure,
        severity,
        aliases: files.map(baseName),
        summary: "The runner's settings now leave some tests out.",
      };
    }
  },
};
