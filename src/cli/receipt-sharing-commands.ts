import type { Command } from "commander";
import type { Action } from "./options.ts";

export function addSharingCommands(receipt: Command, action: Action, packageRoot: string): void {
  receipt
    .command("anchor")
    .description("store a receipt and its head on the branch tickmark-receipts")
    .argument("[file]", "a receipt (default: the latest that was recorded live in this project)")
    .option("--push [remote]", "then push that branch, without force (default: origin)")
    .option("--repo <dir>", "the project's folder (default: this one)")
    .option("--json", "print JSON")
    .action(action(async (file, flags) => (await import("./receipt-anchor.ts")).anchor(file, flags)));

  receipt
    .command("view")
    .description("write a page that shows a receipt, and verifies it in the browser")
    .argument("[file]", "a receipt, or - for standard input (default: the one on the branch for the working tree)")
    .option(
      "-o, --out <file>",
      "where to write it (default: the state directory, or standard output if that is redirected)",
    )
    .option("--at <revision>", "without a file: take the receipt for this commit's tree")
    .option("--empty", "hold no receipt, and only open others")
    .option("--repo <dir>", "the project's folder (default: this one)")
    .action(action(async (file, flags) => (await import("./receipt-view.ts")).view(file, flags, packageRoot)));
}
