import { type Command, Option } from "commander";
import { FORMATS } from "./output.ts";

/** Wraps a command's code for commander, and takes the exit code that it returns. */
export type Action = <Arguments extends unknown[]>(
  run: (...args: Arguments) => Promise<number>,
) => (...args: Arguments) => Promise<void>;

export function withOutput(command: Command): Command {
  return command
    .addOption(new Option("--format <format>", "how to print the report").choices(FORMATS))
    .option("--json", "the same as --format json")
    .option("-v, --verbose", "show every claim and notice")
    .option("--color", "use colour even without a terminal")
    .option("--no-color", "use no colour");
}

export function withSession(command: Command): Command {
  return command
    .option("-f, --file <file>", "a transcript, or - for standard input (default: this project's latest session)")
    .option("--repo <dir>", "the project's folder (default: this one)");
}
