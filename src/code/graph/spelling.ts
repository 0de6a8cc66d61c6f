import { OWN_FOLDER, WHOLE_MODULE, wordsOf } from "./facts.ts";

/** How to tell from a file's text, without parsing it, that it cannot have a keyword. */
export function spellingOf(keyword: string): { needles: string[]; mayHold(text: string): boolean } {
  if (keyword === WHOLE_MODULE) return { needles: ["* as ", "require(", "import("], mayHold: mayUseWholeModule };
  if (keyword === OWN_FOLDER) return { needles: [`".`, "'."], mayHold: (text) => /["'][./]+["']/.test(text) };
  const defines = keyword[0] === "+";
  const name = defines ? keyword.slice(1) : keyword;
  // These can be defined or used without being spelt out.
  if (name === "default" || name === "module")
    return { needles: ["export", "import", "require", "module"], mayHold: () => true };
  const word = (wordsOf(name)[0] ?? "").replace(/(?<=.)Attribute$/, defines ? "$&" : "");
  if (!word) return { needles: [""], mayHold: () => true };
  const whole = `${word.replaceAll("$", "\\$")}(?:Attribute)?(?![\\w$])`;
  // After a dot, a name is defined only by an assignment, or as in `...rest`, `def self.x` and `namespace A.B {`.
  const pattern = new RegExp(
    defines
      ? `(?<![\\w$.])${whole}|(?:\\.\\.|(?:def|namespace) [\\w.]+)\\.${whole}|\\.${whole}[\\w., ]*(?::.*)?=(?!=)`
      : `(?<![\\w$])${whole}`,
  );
  return { needles: [word], mayHold: (text) => text.includes(word) && pattern.test(text) };
}

function mayUseWholeModule(text: string): boolean {
  const bindings = text.matchAll(/\* as (\w+)|\b(\w+) = (?:await )?(?:require|import)\(/g);
  return [...bindings].some(([, star, assigned]) => new RegExp(`\\b${star ?? assigned}\\s*[,;)\\]}[\\n]`).test(text));
}
