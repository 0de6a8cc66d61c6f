import { type Command, Option } from "commander";
import { type Action, withCode } from "./options.ts";

export function addSessionCommands(receipt: Command, action: Action): void {
  withCode(receipt.command("create").description("make a receipt of a session, afterwards"))
    .requiredOption("-o, --out <file>", "the new file to write")
    .addOption(
      new Option("--current-tree", "bind the working tree even if it has changed since the session").conflicts([
        "at",
        "checkpoint",
      ]),
    )
    .option("--json", "print JSON")
    .action(action(async (flags) => (await import("./receipt-create.ts")).create(flags)));

  receipt
    .command("list")
    .description("list the receipts that hooks have recorded in this project")
    .option("--repo <dir>", "the project's folder (default: this one)")
    .option("--json", "print JSON")
    .action(action(async (flags) => (await import("./receipt-list.ts")).list(flags)));
}
