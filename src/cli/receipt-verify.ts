import { type OutsideCheck, passes } from "../receipts/verify/result.ts";
import { verifyReceipt } from "../receipts/verify-receipt.ts";
import { renderReceipt } from "../report/receipt-terminal.ts";
import { type OutputFlags, terminalStyle } from "./output.ts";
import { trustedKey } from "./receipt-key.ts";

/** An integer too long for a double is printed as text. */
const withBigIntegers = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);

export async function verify(
  file: string,
  checks: readonly OutsideCheck[],
  flags: OutputFlags & { key?: string },
): Promise<number> {
  const result = await verifyReceipt(file, {
    key: flags.key === undefined ? undefined : trustedKey(flags.key),
    checks,
  });
  process.stdout.write(
    flags.json
      ? `${JSON.stringify(result, withBigIntegers, 2)}\n`
      : renderReceipt(result, file, terminalStyle(flags), flags.verbose),
  );
  return passes(result) ? 0 : 1;
}
