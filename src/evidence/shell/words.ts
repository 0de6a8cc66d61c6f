import type { CommandArgument, ParsedScript, Word, WordPart } from "unbash";
import { statusMark } from "./step.ts";

const MAX_WORD_LENGTH = 1 << 20;

export interface WordContext {
  variables: ReadonlyMap<string, string>;
  directory: string;
  /** The index that the step being built will get. */
  nextIndex(): number;
  /** The indexes of the last pipeline's stages. */
  lastPipeline: readonly number[];
  /** Follows a `$(…)`, and returns its value where that is known. */
  substitute(script: ParsedScript): string | undefined;
}

/** A word's value, as far as the script's own assignments give it. */
export function expandWord(word: Word, context: WordContext): string {
  if (!word.parts || !/[$`<]/.test(word.text)) return word.value;
  const value = word.parts.map((part) => expandPart(part, context)).join("");
  return value.length > MAX_WORD_LENGTH ? "$LONG" : value;
}

/** An unquoted variable may stand for several arguments. */
export function expandArgument(argument: CommandArgument, context: WordContext): string[] {
  if (argument.type === "Assignment") {
    return [`${argument.name}=${argument.value.type === "Word" ? expandWord(argument.value, context) : ""}`];
  }
  const value = expandWord(argument, context);
  return /^\$\{?\w+\}?$/.test(argument.text) ? value.split(/\s+/, 200).filter(Boolean) : [value];
}

function expandPart(part: WordPart, context: WordContext): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
      return part.parts.map((child) => expandPart(child, context)).join("");
    case "SimpleExpansion":
      return variable(part.text.slice(1), undefined, context) ?? part.text;
    case "ParameterExpansion":
      return (
        (part.operation || part.prefix ? undefined : variable(part.parameter, part.index?.value, context)) ??
        `$${part.parameter}`
      );
    case "CommandExpansion":
    case "ProcessSubstitution":
      return (part.script && context.substitute(part.script)) ?? "$OUTPUT";
    default:
      return part.text;
  }
}

function variable(name: string, index: string | undefined, context: WordContext): string | undefined {
  if (name === "?" || name === "LASTEXITCODE") return statusMark(context.nextIndex());
  if (name === "PIPESTATUS" || name === "pipestatus") {
    // zsh spells it in lower case and counts from one.
    const stage = context.lastPipeline[Number(index ?? 0) - (name === "pipestatus" ? 1 : 0)];
    return stage === undefined ? undefined : statusMark(stage + 1);
  }
  if (name === "PWD") return context.directory || ".";
  return context.variables.get(name) ?? (name === "HOME" ? "~" : name === "TMPDIR" ? "/tmp" : undefined);
}
