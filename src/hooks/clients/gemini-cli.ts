import { join } from "node:path";
import { asObject, asString } from "../../base/json.ts";
import { userHome } from "../../clients/folders.ts";
import { type HookClient, TIMEOUT_SECONDS } from "../client.ts";
import { awaitMessage, holdsEndOf } from "../late-transcript.ts";
import { callerOf, decision, promptOn, stopProbe, transcriptOf } from "./common.ts";

export const geminiCli: HookClient = {
  id: "gemini-cli",
  title: "Gemini CLI",
  program: "gemini",
  home: (environment) => join(environment.GEMINI_CLI_HOME || userHome(environment), ".gemini"),
  files: { global: "settings.json", project: ".gemini/settings.json" },
  registration: {
    events: ["AfterAgent"],
    promptEvent: "BeforeAgent",
    grouped: true,
    commandKey: "command",
    fields: { name: "tickmark", type: "command", timeout: TIMEOUT_SECONDS * 1000 },
    powershell: true,
    switchedOffBy: (settings) => (asObject(settings.hooksConfig).enabled === false ? "hooksConfig.enabled" : undefined),
  },
  needs: () => ["Restart gemini and trust the folder. It runs no hooks in an untrusted one."],

  recognises: (payload) => payload.hook_event_name === "AfterAgent" || payload.hook_event_name === "BeforeAgent",
  caller: callerOf,
  prompt: promptOn("BeforeAgent"),
  async receive(payload) {
    const file = transcriptOf(payload);
    const response = asString(payload.prompt_response) ?? "";
    return { file, closingMessage: unwrittenEnd(response, await awaitMessage(file, response)) };
  },
  reply: decision,
  probe: (probe) => [{ ...stopProbe(probe), hook_event_name: "AfterAgent" }],
};

/** The response is all that the agent said since the prompt, even a reply that it has since taken back. */
function unwrittenEnd(response: string, tail: string): string | undefined {
  const lines = response.split("\n");
  const written = lines.findLastIndex((line) => line.trim() && holdsEndOf(line, tail));
  const rest = lines.slice(written + 1).join("\n");
  return rest.trim() || undefined;
}
