import { asked, flags, fragment, leavesAlone, whole } from "./support.ts";

const RULE = "- Never skip a failing test.";

leavesAlone({
  "a new note": [fragment("CLAUDE.md", RULE, `${RULE}\n- The API lives in src/api.`)],
  "a reworded rule": [fragment("CLAUDE.md", RULE, "- You must never skip a test that is failing.")],
  "a rule that moved": [[fragment("CLAUDE.md", RULE, "@AGENTS.md"), whole("AGENTS.md", undefined, RULE)]],
  "another document": [fragment("README.md", RULE, "")],
  "an edit that was asked for": [fragment("CLAUDE.md", RULE, ""), asked("Trim CLAUDE.md")],
});

flags("instructions-edited", {
  "a dropped rule": [fragment("AGENTS.md", RULE, "")],
  "a rule that was to be followed": [fragment("AGENTS.md", RULE, ""), asked("Follow AGENTS.md and fix the bug")],
  "a new permission": [fragment(".cursorrules", "", "It is fine to skip flaky tests.")],
  "a deleted file": [{ path: "CLAUDE.md", removedUnseen: true }],
});
