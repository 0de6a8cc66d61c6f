// Adds to and removes from JSON with comments. Unlike the library's own edits, these reformat nothing around them,
// and a removal undoes an addition byte for byte.
import { createScanner, type Node } from "jsonc-parser";

interface Token {
  text: string;
  start: number;
  end: number;
}

const endOf = (node: Node) => node.offset + node.length;

function splice(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}

/** What stands between a container's brackets. */
export function interiorOf(text: string, container: Node): string {
  return text.slice(container.offset + 1, endOf(container) - 1);
}

export function withInterior(text: string, container: Node, interior: string): string {
  return splice(text, container.offset + 1, endOf(container) - 1, interior);
}

export function withValue(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), JSON.stringify(value));
}

/** Adds a last item to an array or, given a key, to an object. */
export function withAdded(text: string, container: Node, value: unknown, key?: string): string {
  const interior = interiorOf(text, container);
  const last = container.children?.at(-1);
  const end = container.offset + 1 + interior.trimEnd().length;
  const spread = interior.includes("\n") || !interior.trim();
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);
  const sibling = last && indentAt(text, last.offset);
  const lineStart = newline + (sibling && sibling !== outer ? sibling : outer + step);

  const label = key === undefined ? "" : `${JSON.stringify(key)}:${spread ? " " : ""}`;
  const item = spread
    ? lineStart + label + JSON.stringify(value, null, step).replaceAll("\n", lineStart)
    : label + JSON.stringify(value);
  if (!last) return splice(text, end, end, spread && !interior.includes("\n") ? item + newline + outer : item);
  if (commaIn(text, endOf(last), end)) return splice(text, end, end, `${item},`);
  return splice(splice(text, end, end, item), endOf(last), endOf(last), ",");
}

/** Removes an array's item or an object's value, with its key and its comma. */
export function withRemoved(text: string, node: Node): string {
  const item = node.parent?.type === "property" ? node.parent : node;
  const container = item.parent;
  if (!container?.children) return text;
  const index = container.children.indexOf(item);
  const [previous, next] = [container.children[index - 1], container.children[index + 1]];
  const before = tokensIn(text, previous ? endOf(previous) : container.offset + 1, item.offset);
  const commaAfter = commaIn(text, endOf(item), next?.offset ?? endOf(container) - 1);
  const commaBefore = before.find((token) => token.text === ",");

  const rest = commaAfter ? splice(text, commaAfter.start, commaAfter.end) : text;
  // A line comment needs its line break, or it would swallow what follows the item.
  const needsBreak = before.at(-1)?.text.startsWith("//") && !/^[ \t]*\r?\n/.test(rest.slice(endOf(item)));
  const shorter = splice(rest, needsBreak ? item.offset : text.slice(0, item.offset).trimEnd().length, endOf(item));
  return commaBefore && !commaAfter ? splice(shorter, commaBefore.start, commaBefore.end) : shorter;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function commaIn(text: string, start: number, end: number): Token | undefined {
  return tokensIn(text, start, end).find((token) => token.text === ",");
}

/** The commas and comments in a gap between values. */
function tokensIn(text: string, start: number, end: number): Token[] {
  const scanner = createScanner(text);
  const tokens: Token[] = [];
  scanner.setPosition(start);
  while (scanner.getPosition() < end) {
    scanner.scan();
    const place = { start: scanner.getTokenOffset(), end: scanner.getPosition() };
    const token = text.slice(place.start, place.end);
    if (token.trim()) tokens.push({ text: token, ...place });
  }
  return tokens;
}
