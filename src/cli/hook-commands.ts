import type { Command } from "commander";
import type { Action } from "./options.ts";

const CLIENTS = "claude, codex, gemini, copilot, opencode or cursor";

export function addHookCommands(program: Command, action: Action, packageRoot: string): void {
  const setup = (name: string, description: string, clients: string) =>
    program
      .command(name)
      .description(description)
      .option("--client <names...>", `${CLIENTS} (default: ${clients})`)
      .option("--repo <dir>", "the project's folder (default: this repository)")
      .option("--json", "print JSON");

  setup("install", "audit every turn, through your agents' hooks", "those in use")
    .option("--global", "for every project, not only this one")
    .option("--block", "send the agent back instead of advising you")
    .option("--receipts", "also record a sealed receipt of each session")
    .option("--dry-run", "say what would change, and change nothing")
    .action(action(async (flags) => (await import("./install.ts")).install(packageRoot, flags)));

  setup("uninstall", "remove the hooks", "all")
    .option("--global", "remove the global hooks, not this project's")
    .option("--dry-run", "say what would change, and change nothing")
    .action(action(async (flags) => (await import("./install.ts")).uninstall(flags)));

  setup("doctor", "check that the installed hooks fire", "all").action(
    action(async (flags) => (await import("./doctor.ts")).doctor(packageRoot, flags)),
  );

  // A usage error would exit 2, which clients take as an order to block. So the hook reads its own arguments.
  const hook = program.command("hook").description("audit the turn that just ended (run by the agent's client)");
  hook
    .helpOption(false)
    .allowUnknownOption()
    .allowExcessArguments()
    .action(action(async () => (await import("../hooks/run.ts")).runHook(hook.args, packageRoot)));
}
