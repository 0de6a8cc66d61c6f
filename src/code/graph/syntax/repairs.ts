import { isScript, type ParsedLanguage } from "../../languages.ts";

/**
 * Rewrites valid code that the grammars reject into code that they accept, with every character in its place.
 * The patterns are rough, so the result is good only if it parses without errors.
 */
export function repaired(text: string, language: ParsedLanguage): string {
  const blank = (match: string) => " ".repeat(match.length);
  if (language === "c-sharp") return text.replace(/^[ \t]*#[ \t]*(?:if|elif|else|endif)\b.*/gm, blank);
  if (!isScript(language)) return text;
  return text
    .replace(/&#\d{6,7};/g, blank) // A long entity in JSX text.
    .replace(/(?<=\w )&(?= \w)/g, "|") // A lone ampersand in JSX text.
    .replace(/(?<=\bexport )type(?= \*)/g, blank)
    .replace(/\bimport\(["'][^"'\n]{1,200}["']\)(?=\.\w+[[<])/g, (match) => "_".repeat(match.length));
}
