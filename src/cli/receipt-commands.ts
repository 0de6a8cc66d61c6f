import { type Command, Option } from "commander";
import type { OutsideCheck } from "../receipts/verify/result.ts";
import type { Action } from "./options.ts";
import { addSessionCommands } from "./receipt-session-commands.ts";
import { addSharingCommands } from "./receipt-sharing-commands.ts";

/** An option of `receipt verify` that compares the chain with something outside it. */
interface OutsideOption {
  flags: string;
  description: string;
  /** Runs only if the option is given. `value` is undefined when it has none. */
  prepare(value: string | undefined, context: { file?: string; repo?: string }): Promise<OutsideCheck>;
}

const OUTSIDE_OPTIONS: readonly OutsideOption[] = [
  { flags: "--head <hash>", description: "a head that you know from elsewhere", prepare: async (head) => ({ head }) },
  {
    flags: "--tree [revision]",
    description: "the code that it must bind: the working tree, or a commit",
    prepare: async (revision, context) => (await import("./receipt-checks.ts")).againstTree(revision, context),
  },
  {
    flags: "--transcript <file>",
    description: "the session that it must bind, whose verdicts are worked out again",
    prepare: async (name, context) => (await import("./receipt-checks.ts")).againstTranscript(name, context),
  },
];

function addVerifyCommand(receipt: Command, action: Action): void {
  const outside = OUTSIDE_OPTIONS.map(({ flags, description, prepare }) => ({
    option: new Option(flags, description),
    prepare,
  }));
  const verify = receipt
    .command("verify")
    .description("check a receipt's hashes, seals and claims")
    .argument("[file]", "a receipt, or - for standard input (default: the one on the branch for the working tree)")
    .option("--key <key>", "the public key that must have sealed it, or a file that holds the key");
  for (const { option } of outside) verify.addOption(option);
  verify
    .option("--anchor", "the heads that the receipts branch has for it")
    .option("--at <revision>", "without a file: take the receipt for this commit's tree")
    .option("--repo <dir>", "the project's folder (default: this one)")
    .addOption(new Option("--format <format>", "how to print the result").choices(["terminal", "json", "markdown"]))
    .option("--json", "the same as --format json")
    .option("-v, --verbose", "show every finding, and the parts of the trust score")
    .option("--color", "use colour even without a terminal")
    .option("--no-color", "use no colour")
    .action(
      action(async (file, flags) => {
        const checks: OutsideCheck[] = [];
        for (const { option, prepare } of outside) {
          const value = flags[option.attributeName()];
          if (value !== undefined)
            checks.push(await prepare(value === true ? undefined : value, { file, repo: flags.repo }));
        }
        return (await import("./receipt-verify.ts")).verify(file, checks, flags);
      }),
    );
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
