import type { JsonObject } from "../../base/json.ts";
import type { HookClient } from "../client.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { copilotCli } from "./copilot-cli.ts";
import { cursor } from "./cursor.ts";
import { geminiCli } from "./gemini-cli.ts";
import { openCode } from "./opencode.ts";

export const HOOK_CLIENTS: readonly HookClient[] = [claudeCode, codex, geminiCli, copilotCli, openCode, cursor];

/** The others imitate Claude Code's payloads and add to them, so it is asked last. */
export function senderOf(payload: JsonObject): HookClient | undefined {
  return HOOK_CLIENTS.findLast((client) => client.recognises(payload));
}
