// How to run each real client against a scripted model, with a dummy key.
import { join } from "node:path";
import { saved } from "../../support/transcript.ts";
import { anthropicMessages, chatCompletions, geminiContent, openAiResponses } from "./protocols.ts";

const installed = (path) => join(process.env.E2E_CLIENTS, path);
const PLATFORM = `linux-${process.arch}`;

export const claudeCode = {
  id: "claude-code",
  protocol: anthropicMessages,
  shell: (command) => ({ tool: "Bash", input: { command } }),
  launch: ({ url, prompt }) => ({
    command: [
      installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`),
      ...["-p", prompt, "--permission-mode", "default", "--allowedTools", "Bash"],
      ...["--output-format", "stream-json", "--verbose"],
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }),
};

export const codex = {
  id: "codex",
  protocol: openAiResponses,
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  launch({ url, prompt, home, cwd }) {
    const config = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "DUMMY_KEY"
wire_api = "responses"
[projects."${cwd}"]
trust_level = "trusted"
`;
    saved(config, ".codex/config.toml", home);
    return {
      command: [
        ...[process.execPath, installed("@openai/codex/bin/codex.js"), "exec"],
        ...["-s", "danger-full-access", "--dangerously-bypass-hook-trust", prompt],
      ],
      env: { DUMMY_KEY: "dummy" },
    };
  },
};

export const geminiCli = {
  id: "gemini-cli",
  protocol: geminiContent,
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  launch({ url, prompt, home }) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false },
    };
    saved(JSON.stringify(settings, null, 2), ".gemini/settings.json", home);
    return {
      command: [
        process.execPath,
        installed(".bin/gemini"),
        "-m",
        "gemini-2.5-pro",
        "--approval-mode",
        "yolo",
        "-p",
        prompt,
      ],
      env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    };
  },
};

export const copilotCli = {
  id: "copilot-cli",
  protocol: chatCompletions,
  shell: (command) => ({ tool: "bash", input: { command, description: "run" } }),
  launch: ({ url, prompt }) => ({
    command: [installed(`@github/copilot-${PLATFORM}/copilot`), "--allow-all-tools", "-p", prompt],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_ALLOW_ALL: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "gpt-4.1",
    },
  }),
};

export const openCode = {
  id: "opencode",
  protocol: chatCompletions,
  shell: (command) => ({ tool: "bash", input: { command, description: "run" } }),
  launch({ url, prompt, home }) {
    const options = { baseURL: `${url}/v1`, apiKey: "dummy" };
    const provider = { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { m: {} } } };
    saved(JSON.stringify({ model: "scripted/m", share: "disabled", provider }), ".config/opencode/opencode.json", home);
    const switches = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    return {
      command: [installed("opencode-linux-x64/bin/opencode"), "--prompt", prompt],
      env: {
        ...Object.fromEntries(switches.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
        npm_config_offline: "true",
      },
    };
  },
};
