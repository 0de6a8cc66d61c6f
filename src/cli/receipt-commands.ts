import { type Command, Option } from "commander";
import { type Action, withCode } from "./options.ts";

/** An option whose value may be left out swallows a receipt that follows it, as in `--tree receipt.jsonl`. */
function withReceipt<Flags>(file: string | undefined, flags: Flags, option: keyof Flags): [string | undefined, Flags] {
  const value = flags[option];
  const isReceipt = file === undefined && typeof value === "string" && value.endsWith(".jsonl");
  return isReceipt ? [value, { ...flags, [option]: true }] : [file, flags];
}

function addSessionCommands(receipt: Command, action: Action): void {
  withCode(receipt.command("create").description("make a receipt of a session, afterwards"))
    .requiredOption("-o, --out <file>", "the new file to write")
    .addOption(
      new Option(
        "--current-tree",
        "judge and bind the working tree even if it has changed since the session",
      ).conflicts(["at", "checkpoint"]),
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

function addVerifyCommand(receipt: Command, action: Action): void {
  receipt
    .command("verify")
    .description("check a receipt's hashes, seals and claims")
    .argument("[file]", "a receipt, or - for standard input (default: the one on the branch for the working tree)")
    .option("--key <key>", "the public key that must have sealed it, or a file that holds the key")
    .option("--head <hash>", "a head that you know from elsewhere")
    .option("--tree [revision]", "the code that it must bind: the working tree, or a commit")
    .option("--transcript <file>", "the session that it must bind, whose verdicts are worked out again")
    .option("--anchor", "the heads that the receipts branch has for it")
    .option("--at <revision>", "without a file: take the receipt for this commit's tree")
    .option("--repo <dir>", "the project's folder (default: this one)")
    .addOption(new Option("--format <format>", "how to print the result").choices(["terminal", "json", "markdown"]))
    .option("--json", "the same as --format json")
    .option("-v, --verbose", "show every finding, and the parts of the trust score")
    .option("--color", "use colour even without a terminal")
    .option("--no-color", "use no colour")
    .action(
      action(async (file, flags) => (await import("./receipt-verify.ts")).verify(...withReceipt(file, flags, "tree"))),
    );
}

function addSharingCommands(receipt: Command, action: Action, packageRoot: string): void {
  receipt
    .command("anchor")
    .description("store a receipt and its head on the branch tickmark-receipts")
    .argument("[file]", "a receipt (default: the latest that was recorded live in this project)")
    .option("--push [remote]", "then push that branch, without force (default: origin)")
    .option("--repo <dir>", "the project's folder (default: this one)")
    .option("--json", "print JSON")
    .action(
      action(async (file, flags) => (await import("./receipt-anchor.ts")).anchor(...withReceipt(file, flags, "push"))),
    );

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

export function addReceiptCommands(program: Command, action: Action, packageRoot: string): void {
  const receipt = program.command("receipt").description("make and check tamper-evident records of an agent's work");
  addSessionCommands(receipt, action);
  addVerifyCommand(receipt, action);
  addSharingCommands(receipt, action, packageRoot);
  receipt
    .command("key")
    .description("print the public key that checks your seals")
    .option("--json", "print JSON")
    .action(action(async (flags) => (await import("./receipt-key.ts")).printKey(flags)));
}
