// Copies a tree straight from the parser's memory, since a call into WebAssembly for each fact about each node costs
// nearly as much as parsing. The offsets are those of tree-sitter 0.25's structures on wasm32. `reader.ts` checks them
// against the public interface before it trusts them.
import { parserMemory, type SyntaxNode } from "../../parser.ts";
import { MAX_DEPTH, Node, type Syntax } from "./node.ts";

/** `TSLanguage`. */
const LANGUAGE = { aliasStride: 36, fieldSlices: 64, fieldEntries: 68, symbolFlags: 72, aliases: 84 };
/** `SubtreeHeapData`. Its children lie just before it. */
const HEAP = {
  padding: 4,
  paddingRows: 8,
  size: 16,
  sizeRows: 20,
  children: 36,
  symbol: 40,
  flags: 44,
  production: 66,
};
/** `SubtreeInlineData`: a short token, kept in place of a pointer and marked by its lowest bit. */
const INLINE = { symbol: 1, paddingRows: 5, padding: 6, size: 7 };
const SUBTREE_BYTES = 8;
const VISIBLE = 1;
const NAMED = 2;
const EXTRA = 4;
const ERROR_SYMBOL = 0xffff;
/** Hidden nodes count here, and error recovery can chain them. */
const MAX_HIDDEN_DEPTH = 3000;

export type TreeReader = (tree: SyntaxNode, source: string) => Syntax;

/** A reader for all trees of the same language as `sample`. */
export function memoryReader(sample: SyntaxNode): TreeReader {
  const { language } = sample.tree;
  let memory = new DataView(parserMemory() ?? new ArrayBuffer(0));
  const u8 = (address: number) => memory.getUint8(address);
  const u16 = (address: number) => memory.getUint16(address, true);
  const u32 = (address: number) => memory.getUint32(address, true);

  const address = Number(Reflect.get(language, 0));
  const aliasStride = u16(address + LANGUAGE.aliasStride);
  const aliases = u32(address + LANGUAGE.aliases);
  const fieldSlices = u32(address + LANGUAGE.fieldSlices);
  const fieldEntries = u32(address + LANGUAGE.fieldEntries);
  const symbolFlags = u32(address + LANGUAGE.symbolFlags);
  // Property keys are interned, which makes comparing the names cheap.
  const interned = (name: string | null | undefined) => Object.keys({ [name ?? ""]: 0 })[0] ?? "";
  const types = Array.from(language.types, (type) => (type?.endsWith("comment") ? "" : interned(type)));
  const fields = Array.from(language.fields, interned);

  let source = "";
  let damaged = false;

  function fieldAt(production: number, position: number): number {
    const first = fieldEntries + 4 * u16(fieldSlices + 4 * production);
    const end = first + 4 * u16(fieldSlices + 4 * production + 2);
    for (let entry = first; entry < end; entry += 4) {
      if (u8(entry + 2) === position && !u8(entry + 3)) return u16(entry);
    }
    return 0;
  }

  /** `offset` (in bytes of UTF-16) and `row` are where the parent's padding starts. */
  function copyChildren(
    parent: number,
    offset: number,
    row: number,
    field: number,
    into: Node[],
    depth: number,
    frames: number,
  ): void {
    if (depth > MAX_DEPTH || frames > MAX_HIDDEN_DEPTH) {
      damaged = true;
      return;
    }
    const production = u16(parent + HEAP.production);
    let position = 0;
    for (let slot = parent - SUBTREE_BYTES * u32(parent + HEAP.children); slot < parent; slot += SUBTREE_BYTES) {
      const child = u32(slot);
      const inline = (child & 1) === 1;
      const flags = inline ? child >> 1 : u8(child + HEAP.flags);
      const start = offset + (inline ? u8(slot + INLINE.padding) : u32(child + HEAP.padding));
      const end = start + (inline ? u8(slot + INLINE.size) : u32(child + HEAP.size));
      const startRow = row + (inline ? u8(slot + INLINE.paddingRows) & 15 : u32(child + HEAP.paddingRows));
      const endRow = inline ? startRow : startRow + u32(child + HEAP.sizeRows);
      const isExtra = (flags & EXTRA) !== 0;
      const alias = production && !isExtra ? u16(aliases + 2 * (production * aliasStride + position)) : 0;
      const isVisible = alias !== 0 || (flags & VISIBLE) !== 0;
      const hasChildren = !inline && u32(child + HEAP.children) > 0;
      if (isVisible ? (alias ? u8(symbolFlags + 3 * alias + 1) : flags & NAMED) : hasChildren) {
        const role = isExtra ? 0 : (production && fieldAt(production, position)) || field;
        const symbol = alias || (inline ? u8(slot + INLINE.symbol) : u16(child + HEAP.symbol));
        const type = symbol === ERROR_SYMBOL ? "ERROR" : types[symbol];
        if (!isVisible) copyChildren(child, offset, row, role, into, depth, frames + 1);
        else if (type) {
          const node = new Node(source, type, fields[role] ?? "", start >> 1, end >> 1, startRow + 1, endRow + 1);
          into.push(node);
          if (hasChildren) {
            const children: Node[] = [];
            copyChildren(child, offset, row, 0, children, depth + 1, frames + 1);
            node.children = children;
          }
        }
      }
      if (!isExtra) position++;
      offset = end;
      row = endRow;
    }
  }

  return (tree, text) => {
    const { type, startIndex, endIndex, startPosition, endPosition, hasError, childCount } = tree;
    const root = new Node(text, type, "", startIndex, endIndex, startPosition.row + 1, endPosition.row + 1);
    memory = new DataView(parserMemory() ?? new ArrayBuffer(0));
    source = text;
    damaged = hasError;
    const children: Node[] = [];
    if (childCount > 0) copyChildren(u32(tree.id), 0, 0, 0, children, 1, 1);
    root.children = children;
    return { root, damaged };
  };
}
