// Agents use PowerShell mostly to run the same programs in the same pipelines. This respells that common
// part as POSIX shell. What it cannot respell parses as unknown commands, which are no evidence.

const CMDLETS: readonly (readonly [RegExp, string])[] = [
  [/\b(?:Select-Object|select) -Last\b/gi, "tail -n"],
  [/\b(?:Select-Object|select) -First\b/gi, "head -n"],
  [/\bSelect-String(?: -Pattern)?/gi, "grep -iE"],
  [/\bWrite-(?:Host|Output)\b/gi, "echo"],
  [/\b(?:Set|Push)-Location\b/gi, "cd"],
  [/\bTee-Object(?: -FilePath)?/gi, "tee"],
  [/\b(?:Out-String|Get-Content)\b/gi, "cat"],
  [/\bRemove-Item\b/gi, "rm"],
  [/\| ?Out-Null\b/gi, ">/dev/null"],
  [/\| ?(?:Out-File|Set-Content)(?: -(?:File)?Path)?/gi, ">"],
  [/> ?\$null\b/gi, ">/dev/null"],
  [/\*>/g, "&>"],
  [/(?<=^|[;\n] ?)& /g, ""],
  [/\$(?:env:)?(\w+) ?= ?(?=["'\d])/g, "$1="],
  [/\$\w+ = (?=[a-z])/gi, ""],
  [/(?<=^|[;\n] ?)(?="[^"\n]{0,200}"[ \t]{0,9}(?:;|$))/gm, "echo "],
];

export function asPosix(command: string): string {
  const plain = withoutHereStrings(command.replaceAll("\r\n", "\n"))
    .replaceAll("\\", "/")
    .replaceAll("`\n", " ")
    .replace(/`./g, "");
  return CMDLETS.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), plain);
}

function withoutHereStrings(command: string): string {
  const kept: string[] = [];
  let closer: string | undefined;
  for (const line of command.split("\n")) {
    if (closer === undefined && /@['"]$/.test(line)) {
      closer = `${line.at(-1)}@`;
      kept.push(`${line.slice(0, -2)}'text'`);
    } else if (closer === undefined) kept.push(`${line}\n`);
    else if (line.startsWith(closer)) {
      closer = undefined;
      kept.push(`${line.slice(2)}\n`);
    }
  }
  return kept.join("");
}
