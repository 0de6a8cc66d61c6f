import { maskSecrets } from "../../base/mask.ts";
import type { Request } from "../requirement.ts";

/** Some or all of one request's text. */
interface Part {
  request: Request;
  text: string;
}

export type Piece = readonly Part[];

const SEPARATOR = "\n\n---\n\n";

/** Masks before it cuts, since half a secret is no longer recognised. */
export function partsOf(requests: readonly Request[]): Part[] {
  return requests.map((request) => ({ request, text: maskSecrets(request.text).trim() })).filter(({ text }) => text);
}

export function textOf(piece: Piece): string {
  return piece.map(({ text }) => text).join(SEPARATOR);
}

/** As few pieces as keep the order, each with a text of at most `room` bytes. */
export function piecesOf(parts: Piece, room: number): Piece[] {
  const pieces: Part[][] = [];
  let left = 0;
  for (const part of parts.flatMap((whole) => cut(whole, room))) {
    const size = sizeOf(part.text);
    if (size > left) {
      pieces.push([]);
      left = room;
    }
    pieces.at(-1)?.push(part);
    left -= size + SEPARATOR.length;
  }
  return pieces;
}

/** Bytes track tokens across scripts much better than characters do. */
export function sizeOf(text: string): number {
  return Buffer.byteLength(text);
}

function cut({ request, text }: Part, room: number): Part[] {
  const parts: Part[] = [];
  for (let start = 0; start < text.length; ) {
    let head = text.slice(start, start + room);
    while (sizeOf(head) > room) head = head.slice(0, Math.floor(head.length * 0.8));
    if (start + head.length < text.length) head = upToBreak(head);
    parts.push({ request, text: head });
    start += head.length;
  }
  return parts;
}

function upToBreak(text: string): string {
  for (const mark of ["\n\n", "\n", ". ", " "]) {
    const at = text.lastIndexOf(mark);
    if (at > text.length / 2) return text.slice(0, at + mark.length);
  }
  return text.replace(/[\ud800-\udbff]$/, "");
}
