import { extensionOf } from "../base/paths.ts";

const PARSED = {
  typescript: "ts mts cts",
  tsx: "tsx",
  javascript: "js mjs cjs jsx",
  python: "py",
  go: "go",
  rust: "rs",
  java: "java",
  "c-sharp": "cs",
  ruby: "rb",
} as const;

const UNPARSED = {
  php: "php",
  elixir: "ex exs",
  kotlin: "kt",
  swift: "swift",
  scala: "scala",
  groovy: "groovy",
  dart: "dart",
  cpp: "c cc cpp cxx h hh hpp m mm",
  zig: "zig",
} as const;

/** A language with a grammar, named as its grammar file is. */
export type ParsedLanguage = keyof typeof PARSED;
/** The others are read as tokens only. */
export type Language = ParsedLanguage | keyof typeof UNPARSED;

const BY_EXTENSION = new Map<string, Language>();
for (const [language, extensions] of Object.entries({ ...PARSED, ...UNPARSED })) {
  if (isLanguage(language)) for (const extension of extensions.split(" ")) BY_EXTENSION.set(extension, language);
}

function isLanguage(name: string): name is Language {
  return name in PARSED || name in UNPARSED;
}

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

export function hasGrammar(language: Language): language is ParsedLanguage {
  return language in PARSED;
}

export function isScript(language: Language | undefined): boolean {
  return language === "typescript" || language === "tsx" || language === "javascript";
}
