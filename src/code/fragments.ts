import { isScript, type Language } from "./languages.ts";
import { bareCode, codeTokens, nesting } from "./tokens.ts";

/** The name given to a function whose decorators end a fragment. */
export const UNSEEN_FUNCTION = "__unseen";

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
const OPENS_RUBY_BLOCK = /^(?:def|class|module|if|unless|case|begin|while|until)\b|\bdo(?: \|[^|]*\|)?$/;
const LAST_ATTRIBUTE = /^(?:@[\w.]+|#\[.*\]|\[[A-Z].*\])(?:\(.*\))?$/;

/**
 * Makes a few lines cut from a file stand alone: stray closers are blanked, and whatever is still open is closed.
 * Everything that was there keeps its offset.
 */
export function completeFragment(fragment: string, language: Language): string {
  const { text, open } = withoutStrayBrackets(withoutCutString(fragment, language), language);
  const lastLine =
    bareCode(text, language)
      .trimEnd()
      .replace(/\(\n[^()]*\)$/, "()")
      .split("\n")
      .at(-1)
      ?.trim()
      .slice(0, 500) ?? "";
  const closers = open.reverse().map((bracket) => CLOSERS[bracket]);
  const ending = closers.length > 0 ? `${/\/\/|#/.test(text) ? "\n" : ""}${closers.join("")}` : "";
  if (language === "ruby") return withRubyEnds(text + ending);
  if (LAST_ATTRIBUTE.test(lastLine)) return `${text}\n${stubFunction(text, language)}${ending}`;
  if (language === "python") {
    const bareSignature = /^(?:async )?def \w+/.test(lastLine) && !lastLine.endsWith(":") && !/\).*:/.test(lastLine);
    if (bareSignature) return `${text.trimEnd()}${lastLine.includes("(") ? ending : "()"}: pass`;
    return lastLine.endsWith(":") && !ending ? `${text.trimEnd()} pass` : text + ending;
  }
  const lacksBody = !isScript(language) && /\b(?:void|fn|func|Task) [^{};=]*\)(?: throws \w+)?$/.test(lastLine);
  return `${text}${lacksBody ? " {}" : ""}${ending}`;
}

export function hasBalancedBrackets(text: string, language: Language): boolean {
  const balanced = withoutStrayBrackets(text, language);
  return balanced.open.length === 0 && balanced.text === text;
}

/** Read from inside a string of several lines, a fragment has its code and its strings the wrong way round. */
function withoutCutString(fragment: string, language: Language): string {
  const quote = isScript(language) || language === "go" ? "`" : language === "rust" ? '"' : '"""';
  const at = fragment.indexOf(quote);
  const last = at < 0 ? undefined : codeTokens(fragment, language).at(-1);
  if (last?.kind !== "string" || !last.text.includes(quote) || last.text.lastIndexOf(quote) > last.text.indexOf(quote))
    return fragment;
  const end = at + quote.length;
  const opensHere = /[(,=:]\s*[rf]?#*$/.test(fragment.slice(Math.max(at - 40, 0), at));
  if (opensHere || !/^#*(?:[),;\].]|\n|$)/.test(fragment.slice(end, end + 5))) return fragment + quote;
  return fragment.slice(0, end).replace(/[^\n]/g, " ") + fragment.slice(end).replace(/^#/, " ");
}

function withoutStrayBrackets(fragment: string, language: Language): { text: string; open: string[] } {
  const open: string[] = [];
  const pieces: string[] = [];
  let copied = 0;
  for (const token of codeTokens(fragment, language)) {
    if (nesting(token) > 0) open.push(token.text);
    else if (nesting(token) < 0 && open.pop() === undefined) {
      pieces.push(fragment.slice(copied, token.start), " ");
      copied = token.start + 1;
    }
  }
  return { text: pieces.join("") + fragment.slice(copied), open };
}

function withRubyEnds(text: string): string {
  let depth = 0;
  const lines = text.split("\n").map((line) => {
    const code = bareCode(line, "ruby").trim().slice(0, 500);
    if (OPENS_RUBY_BLOCK.test(code) && !/\bend$/.test(code)) depth++;
    else if (/^end\b/.test(code)) {
      if (depth === 0) return line.replace("end", "   ");
      depth--;
    }
    return line;
  });
  return lines.join("\n") + "\nend".repeat(depth);
}

function stubFunction(text: string, language: Language): string {
  if (language !== "python") return `${language === "rust" ? "fn" : "void"} ${UNSEEN_FUNCTION}() {}`;
  const indent = /^[ \t]*/.exec(text.trimEnd().split("\n").at(-1) ?? "")?.[0] ?? "";
  return `${indent}def ${UNSEEN_FUNCTION}(): pass`;
}
