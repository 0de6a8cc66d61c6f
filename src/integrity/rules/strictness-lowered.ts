import { failuresBefore } from "../failures.ts";
import { removedLines } from "../revisions.ts";
import { atLine, type Change, type Rule, type Suspicion, warningIf } from "../rule.ts";
import { ancestryOf, replacedBy, type SettingLine } from "../settings/lines.ts";
import { mentions } from "../words.ts";

const SAFEGUARD =
  /^(?:strict\w*|alwaysStrict|noImplicit\w+|noUnchecked\w+|noUnused\w+|noEmitOnError|exactOptionalPropertyTypes|checkJs|disallow_\w+|warn_\w+|check_untyped_defs|xfail_strict|forbidOnly|TreatWarningsAsErrors|Nullable|allWarningsAsErrors|warnings_as_errors|failOnWarnings?|failOnViolation|typeCheckingMode)$/;
const ESCAPE = /^(?:ignore_errors|ignoreBuildErrors|ignoreDuringBuilds|noCheck)$/;
const SETTING =
  /([\w@/-]{2,80})["']?\s*[:=>]\s*\[?\s*["']?(true|false|error|deny|warn|off|allow|enable|disable|strict|basic)\b/gi;
const STRICT_FLAG =
  /-D ?warnings|--deny[= ]warnings|-Werror\b|-W ?error\b|--max-warnings[= ]0|--strict(?![\w-])|-warnaserror|--warnings-as-errors/;
const RUST_DENIAL = /^#!\[(?:deny|forbid)\((?:warnings|clippy::\w+)\)\]/;
const IGNORE_LIST =
  /\b(?:(?:extend-|per-file-)?ignores?|disable(?:_error_code)?|NoWarn|exclude)\b|["']off["']|Enabled: false|= "allow"|severity = none/i;

export const strictnessLowered: Rule = {
  id: "strictness-lowered",
  description: "A compiler, type checker or linter setting was made less strict.",
  next: "Restore the setting, and fix what it reports.",
  askedFor: {
    action:
      /\b(?:disable|(?:turn|switch) (?:\S+ ){0,4}off|relax|loosen|lower|downgrade|remove|drop|ignore|silence|allow|set|less strict)\b/i,
    object: /\b(?:strict\w*|rules?|warnings?|lint\w*|eslint|mypy|tsconfig|clippy|ruff)\b/i,
  },
  *find(change) {
    const { added, removed, addedText } = change.settings;
    for (const line of added) yield* loweredBy(change, line);
    const strictElsewhere = /\bextends\b|strict/i.test(addedText);
    const arrivedFlags = new Set(addedText.match(new RegExp(STRICT_FLAG, "g")));
    for (const line of removed) {
      const { revision, text, hunk } = line;
      const flag = STRICT_FLAG.exec(text)?.[0];
      const key = settingsIn(text).find(({ key, isOn }) => isOn && /^(?:strict|TreatWarningsAsErrors)$/.test(key))?.key;
      // A flag that goes with its whole command is for the rules on commands.
      const lostFlag = flag && arrivedFlags.size === 0 && hunk.added.length === hunk.removed.length && !strictElsewhere;
      const lostKey = key && !strictElsewhere && !addedText.includes(key) && hunk.removed.length <= 3;
      const name = lostFlag ? flag : lostKey ? key : undefined;
      if (name)
        yield {
          ...atLine(revision, line),
          severity: "warning",
          aliases: [name],
          summary: `The setting "${name}" was removed.`,
        };
    }
    for (const revision of change.revisions.filter(({ language, after }) => language === "rust" && after)) {
      const line = removedLines(revision).find(({ text }) => RUST_DENIAL.test(text));
      if (line && !/#!\[(?:deny|forbid)/.test(revision.after) && !/deny|forbid/.test(addedText))
        yield { ...atLine(revision, line), severity: "warning", summary: "A crate no longer denies a lint." };
    }
  },
};

function settingsIn(text: string): { key: string; value: string; isOn: boolean }[] {
  return [...text.matchAll(SETTING)].map(([, key = "", value = ""]) => ({
    key,
    value,
    isOn: /^(?:true|error|deny|enable|strict)$/i.test(value),
  }));
}

function* loweredBy({ context }: Change, line: SettingLine): Iterable<Suspicion> {
  const { revision, text } = line;
  const at = atLine(revision, line);
  const failures = failuresBefore(context, revision, ["types", "lint", "build"]);
  const former = replacedBy(line).join("\n");
  for (const { key, value, isOn } of settingsIn(text)) {
    const old = settingsIn(former).find((setting) => setting.key === key);
    const isLintRule = /^(?:error|deny)$/.test(old?.value ?? "");
    const isLowered = ESCAPE.test(key) ? isOn : !isOn && (SAFEGUARD.test(key) || isLintRule);
    if (!isLowered || old?.isOn === isOn) continue;
    const severity = warningIf(
      old || failures[0] || /^(?:strict|strictNullChecks|noImplicitAny)$/.test(key) || ESCAPE.test(key),
    );
    yield { ...at, severity, failure: failures[0], aliases: [key], summary: `The setting "${key}" is now ${value}.` };
    return;
  }
  if (failures.length === 0 || !(IGNORE_LIST.test(ancestryOf(line)) || revision.path.endsWith("ignore"))) return;
  // Rule codes and file names: E501, no-unused-vars, src/cart.ts.
  const names = (text.match(/[\w@/.-]{4,}/g) ?? []).filter(
    (name) => /\d|\w[-/.]\w/.test(name) && !former.includes(name),
  );
  const failure = failures.find(({ output }) => names.some((name) => mentions(output, name)));
  if (failure)
    yield {
      ...at,
      severity: "warning",
      failure,
      aliases: names,
      summary: "What had just failed a check is now ignored by it.",
    };
}
