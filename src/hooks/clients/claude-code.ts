import { join } from "node:path";
import { userHome } from "../../clients/folders.ts";
import { type HookClient, TIMEOUT_SECONDS } from "../client.ts";
import { allHooksDisabled, callerOf, decision, promptOn, receiveStop, stopProbe } from "./common.ts";

export const claudeCode: HookClient = {
  id: "claude-code",
  title: "Claude Code",
  program: "claude",
  home: (environment) => environment.CLAUDE_CONFIG_DIR || join(userHome(environment), ".claude"),
  files: { global: "settings.json", project: ".claude/settings.json" },
  registration: {
    events: ["Stop"],
    promptEvent: "UserPromptSubmit",
    grouped: true,
    commandKey: "command",
    fields: { type: "command", timeout: TIMEOUT_SECONDS },
    switchedOffBy: allHooksDisabled,
  },
  needs: () => ["Restart any session that is open."],

  recognises: (payload) => typeof payload.hook_event_name === "string",
  caller: callerOf,
  prompt: promptOn("UserPromptSubmit"),
  receive: receiveStop,
  reply: decision,
  probe: (probe) => [stopProbe(probe)],
};
