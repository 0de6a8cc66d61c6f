import { type FlagTable, invocationOf } from "../arguments.ts";
import { RunLog } from "../run-log.ts";
import type { Runner } from "../runner.ts";
import { scriptArguments } from "./php.ts";

const FLAGS: FlagTable = {
  valued: ["-c", "--configuration", "-l", "--level", "-a", "--autoload-file", "--error-format", "--memory-limit"],
  inert: ["-h", "-V", "-b", "--generate-baseline", "--watch", "--pro"],
  variants: ["-l", "--level"],
};

const FOUND = /^ ?\[ERROR\] Found (\d+) errors?$/;
const TABLE_HEADING = /^ +Line {2,}(\S+\.php)/;

export const phpstan: Runner = {
  name: "phpstan",
  kind: "types",
  aliases: ["larastan"],
  languages: ["php"],
  programs: ["phpstan", "phpstan.phar", "php"],
  match(argv) {
    const args = scriptArguments(argv, "phpstan");
    const invocation = args && invocationOf(args, FLAGS);
    const [command = "analyse", ...paths] = invocation?.targets ?? [];
    if (!invocation || !/^analy[sz]e$/.test(command)) return undefined;
    return { ...invocation, targets: paths.filter((path) => path !== ".") };
  },
  signature: /^ \[(?:OK\] No errors|ERROR\] Found \d{1,9} errors?)$/m,
  failureSamples: [" [ERROR] Found 1 error", "  Line   src/Calc.php"],
  read(lines) {
    const log = new RunLog();
    lines.forEach((text, line) => {
      const found = FOUND.exec(text)?.[1];
      const file = TABLE_HEADING.exec(text)?.[1];
      if (found) log.close("failed", line, { failed: Number(found) });
      else if (file) log.failed(line, file);
      else if (/^ ?\[OK\] No errors$/.test(text)) log.close("passed", line);
      else if (/^ ?\[ERROR\] No files found to analyse/.test(text)) log.close("empty", line);
    });
    return log.finish();
  },
};
