import { type FlagTable, invocationOf } from "../arguments.ts";
import type { Invocation } from "../runner.ts";

/** MSBuild keeps the word "error" and the code in every language. The group is the file, if there is one. */
export const BUILD_ERROR =
  /^ *(?:\d+>)?(?:(\S[^(]*)\([\d,]+\)|\S.*? ): error (?:CS|FS|BC|CA|MSB|NU|NETSDK|RZ)\d+: .*proj(?:::[^\]]*)?\]$/;

const VALUED = [
  "-c --configuration -f --framework -r --runtime -o --output -v --verbosity -a --arch --os --source -p --property",
  "--artifacts-path --version-suffix --project --solution",
].flatMap((words) => words.split(" "));
const VARIANTS = ["-c", "--configuration", "-f", "--framework"];

/** MSBuild's `/p:A=b` looks like a path, and a solution is the whole project. */
const NO_TARGET = /^\/[a-z]+(?::|$)|\.slnx?$|^\.\/?$/i;

export function dotnetInvocation(args: readonly string[], table: FlagTable): Invocation | undefined {
  const invocation = invocationOf(args, {
    variants: VARIANTS,
    targets: ["--project"],
    ...table,
    valued: [...VALUED, ...(table.valued ?? [])],
    inert: ["-h", "-?", ...(table.inert ?? [])],
  });
  return invocation && { ...invocation, targets: invocation.targets.filter((target) => !NO_TARGET.test(target)) };
}
