import type { SyntaxNode } from "../../parser.ts";
import { MAX_DEPTH, Node, type Syntax } from "./node.ts";

/** Copies a tree through the parser's public interface. It takes most of the time that parsing does. */
export function readWithCursor(tree: SyntaxNode, source: string): Syntax {
  const cursor = tree.walk();
  let damaged = tree.hasError;

  function copy(depth: number): Node {
    const { nodeType, currentFieldName, startIndex, endIndex, startPosition, endPosition } = cursor;
    const [line, endLine] = [startPosition.row + 1, endPosition.row + 1];
    const node = new Node(source, nodeType, currentFieldName ?? "", startIndex, endIndex, line, endLine);
    if (!cursor.gotoFirstChild()) return node;
    const children: Node[] = [];
    if (depth >= MAX_DEPTH) damaged = true;
    else {
      do {
        if (cursor.nodeIsNamed && !cursor.nodeType.endsWith("comment")) children.push(copy(depth + 1));
      } while (cursor.gotoNextSibling());
    }
    cursor.gotoParent();
    node.children = children;
    return node;
  }

  try {
    const root = copy(0);
    return { root, damaged };
  } finally {
    cursor.delete();
  }
}
