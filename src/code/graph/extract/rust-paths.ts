// Rust's `use` declarations, and the paths inside macros.
import { UNKNOWN } from "../facts.ts";
import type { Node } from "../syntax/node.ts";
import { type Collector, called, step } from "./collector.ts";
import type { Reference } from "./scope.ts";

export function alias(name: string, target: Reference, file: Collector): void {
  file.bind(name, target, "alias");
  if (file.scope === file.top) file.exports.push([name, target]);
}

export function visitUse(
  node: Node | undefined,
  prefix: Reference | undefined,
  file: Collector,
  rename?: string,
): void {
  if (!node) return;
  const pathOf = (path: Node | undefined): Reference | undefined => {
    if (!path || (path.type === "self" && prefix)) return prefix;
    const name = path.get("name") ?? path;
    const of = name === path ? prefix : pathOf(path.get("path"));
    // `use log::log` does not start from the name that it binds.
    if (!of)
      return file.scope === file.top && name.text === (rename ?? node.get("name")?.text ?? node.text)
        ? `$ .${name.text}`
        : file.lookUp(name.text);
    return step(of, `.${name.text}`);
  };
  if (node.type === "use_list")
    for (const part of node.children) visitUse(part, prefix, file, part.type === "self" ? rename : undefined);
  else if (node.type === "scoped_use_list") {
    const path = node.get("path");
    visitUse(node.get("list"), pathOf(path), file, (path?.get("name") ?? path)?.text);
  } else if (node.type === "use_as_clause") visitUse(node.get("path"), prefix, file, node.get("alias")?.text);
  else if (node.type === "use_wildcard") file.wildcards.push(pathOf(node.children[0]) ?? UNKNOWN);
  else {
    const target = pathOf(node) ?? UNKNOWN;
    if (typeof target === "object" && "step" in target) file.use(target, node, "imports");
    alias(rename ?? (node.get("name") ?? node).text, target, file);
  }
}

/** A macro's arguments are only tokens, so paths, members and calls are told by the punctuation between them. */
export function visitTokens(node: Node, file: Collector): void {
  let previous: Node | undefined;
  let held: Reference = UNKNOWN;
  for (const token of node.children) {
    const gap = previous ? node.textBetween(previous, token) : "";
    if (/^(?:identifier|self|super|crate)$/.test(token.type)) {
      if (/(?:::|(?<!\.)\.)$/.test(gap)) held = file.member(/^\??[.:]+$/.test(gap) ? held : UNKNOWN, token);
      else held = file.name(token);
    } else {
      file.visit(token);
      held =
        token.type === "token_tree" && (gap === "!" || (gap === "" && token.text[0] === "(")) ? called(held) : UNKNOWN;
      // As in `println!("{LIMIT}")`.
      if (token.type === "string_literal")
        for (const [, name = ""] of token.text.matchAll(/\{([A-Za-z_]\w{0,30})[:}]/g))
          file.use(file.lookUp(name, token.start), token);
    }
    previous = token;
  }
}
