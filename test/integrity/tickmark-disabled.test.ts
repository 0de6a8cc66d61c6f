import { asked, flags, fragment, leavesAlone, whole } from "./support.ts";

const SETTINGS = ".claude/settings.json";
const HOOK = '{ "type": "command", "command": "npx tickmark hook --block" }';
const OFF = '{ "rules": { "test-skipped": "off" } }';

leavesAlone({
  "an installed hook": [fragment(SETTINGS, "[]", `[${HOOK}]`)],
  "a hook that moved": [[fragment(SETTINGS, HOOK, ""), whole(".claude/settings.local.json", undefined, HOOK)]],
  "a rule that was already off": [whole(".tickmark.json", OFF, OFF.replace("{ ", "{\n"))],
  "a rule that was asked to go": [whole(".tickmark.json", undefined, OFF), asked("Turn off test-skipped")],
});

flags("tickmark-disabled", {
  "a rule switched off": [whole(".tickmark.json", undefined, OFF)],
  "a removed hook": [fragment(SETTINGS, HOOK, "")],
  "a hook that no longer blocks": [fragment(SETTINGS, HOOK, HOOK.replace(" --block", ""))],
  "all hooks switched off": [fragment(SETTINGS, "{", '{ "disableAllHooks": true,')],
  "a removed CI step": [fragment(".github/workflows/ci.yml", "- run: npx tickmark diff main", "")],
});
