// Agents often edit files through a few lines of Python or JavaScript. This finds the files that such a
// script plainly writes. It cannot tell what is written.

const OPERAND = String.raw`(?:(["'])([^"'\n]{1,300})\1|(\w{1,40}))`;
const WRITES = [
  new RegExp(String.raw`\bopen\( ?${OPERAND}, ?(?:mode ?= ?)?["'][wa]`, "g"),
  new RegExp(String.raw`\b(?:writeFileSync|writeFile|appendFileSync|Bun\.write|File\.write)\( ?${OPERAND},`, "g"),
  new RegExp(String.raw`(?:\bPath\(|(?<![\w."']))${OPERAND}\)?\.write_(?:text|bytes)\(`, "g"),
];
const ASSIGNMENT = /(?<![\w.])(\w{1,40}) ?= ?(?:(?:pathlib\.)?Path\()?(["'])([^"'\n]{1,300})\2\)?(?=[;\n])/g;

/** `unknown` is true when the script also writes a file whose name it works out. */
export function filesWrittenBy(source: string): { files: string[]; unknown: boolean } {
  if (!/write|open\(/.test(source)) return { files: [], unknown: false };
  const assignments = [...source.matchAll(ASSIGNMENT)].slice(0, 200);
  const targets = WRITES.flatMap((pattern) => [...source.matchAll(pattern)].slice(0, 100)).map(
    (write) =>
      write[2] ??
      assignments.findLast((assignment) => assignment[1] === write[3] && assignment.index < write.index)?.[3],
  );
  return {
    files: [...new Set(targets.filter((target) => target !== undefined))],
    unknown: targets.includes(undefined),
  };
}
