import { TickmarkError } from "../base/errors.ts";
import { type OutsideCheck, passes, type Verification } from "../receipts/verify/result.ts";
import { verifyReceipt } from "../receipts/verify-receipt.ts";
import { renderReceipt } from "../report/receipt-terminal.ts";
import { type OutputFlags, terminalStyle } from "./output.ts";
import type { FindFlags } from "./receipt-find.ts";
import { trustedKey } from "./receipt-key.ts";

/** An integer too long for a double is printed as text. */
const withBigIntegers = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);

type VerifyFlags = OutputFlags & FindFlags & { key?: string; anchor?: boolean };

async function verified(file: string | undefined, checks: readonly OutsideCheck[], flags: VerifyFlags) {
  const key = flags.key === undefined ? undefined : trustedKey(flags.key);
  if (file !== undefined && flags.at !== undefined)
    throw new TickmarkError("--at finds a receipt when no file is given. To compare a file with a commit, use --tree.");
  if (file !== undefined && !flags.anchor) return { name: file, result: await verifyReceipt(file, { key, checks }) };
  return (await import("./receipt-find.ts")).verifyWithBranch(file, flags, { key, checks });
}

async function rendered(result: Verification, name: string, flags: VerifyFlags): Promise<string> {
  switch (flags.json ? "json" : flags.format) {
    case "json":
      return `${JSON.stringify(result, withBigIntegers, 2)}\n`;
    case "markdown":
      return (await import("../report/receipt-markdown.ts")).renderReceiptMarkdown(result, name, flags.verbose);
    default:
      return renderReceipt(result, name, terminalStyle(flags), flags.verbose);
  }
}

export async function verify(
  file: string | undefined,
  checks: readonly OutsideCheck[],
  flags: VerifyFlags,
): Promise<number> {
  const { name, result } = await verified(file, checks, flags);
  process.stdout.write(await rendered(result, name, flags));
  return passes(result) ? 0 : 1;
}
