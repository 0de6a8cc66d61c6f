import { baseName, extensionOf } from "../base/paths.ts";
import { wordSet } from "../base/text.ts";
import type { Language } from "./runners/runner.ts";

const EXTENSIONS: Readonly<Record<Language, string>> = {
  c: "c h cc cpp cxx hpp hh m mm cu",
  docs: "md mdx rst txt adoc",
  dotnet: "cs fs vb razor cshtml",
  elixir: "ex exs heex eex erl",
  go: "go",
  javascript: "js jsx mjs cjs ts tsx mts cts vue svelte astro",
  jvm: "java kt kts scala groovy clj",
  php: "php",
  python: "py pyi pyx",
  ruby: "rb rake erb",
  rust: "rs",
  shell: "sh bash zsh bats",
  styles: "css scss sass less",
};

const FAMILY = new Map(
  Object.entries(EXTENSIONS).flatMap(([family, list]) => list.split(" ").map((extension) => [extension, family])),
);
const OTHER_CODE = wordSet("swift dart zig lua hs ml nim jl r pl pm sol elm ps1 psm1 gleam cr v");
const DATA = wordSet("json jsonc yaml yml toml sql html snap graphql proto xml ini cfg j2 jinja tmpl golden feature");

/** A `Language`, "other" for code in any other language, "data" for what code may load, or undefined. */
export function familyOf(path: string): string | undefined {
  const extension = extensionOf(path);
  return FAMILY.get(extension) ?? (OTHER_CODE.has(extension) ? "other" : DATA.has(extension) ? "data" : undefined);
}

export function isCode(path: string): boolean {
  const family = familyOf(path);
  return family !== undefined && family !== "docs" && family !== "data" && family !== "styles";
}

/** A file that holds tests, as opposed to a helper that tests share. */
export function isTestFile(path: string): boolean {
  return (
    /^test_|[._-](?:test|spec|cy)s?\.\w+$|(?:Tests?|Spec|IT)\.\w+$/.test(baseName(path)) ||
    /\/(?:__tests__\/[^/]+|tests\/[^/]+\.rs)$/.test(path)
  );
}

export function isInTestFolder(path: string): boolean {
  return /(?:^|\/)(?:tests?|specs?|__tests__|e2e|testdata)\//.test(path);
}
