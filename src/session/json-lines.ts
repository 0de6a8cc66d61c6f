import { isObject, type JsonObject, tryParse } from "../base/json.ts";

const MAX_LINE_BYTES = 64 << 20;

const NEWLINE = 0x0a;

export interface LineVisitor {
  /** Lets a reader dismiss a line from its bytes, since parsing is most of the cost of reading. */
  ignores(bytes: Buffer): boolean;
  record(record: JsonObject, line: number): void;
  damaged(reason: "bad-line" | "torn-line" | "long-line", line: number, bytes: Buffer): void;
  /** Reading stops once this is true. */
  finished?(): boolean;
}

/**
 * Streams the records of a JSON Lines file, and returns the number of lines read. `linesBefore` is given when the
 * chunks continue a file of one record a line.
 */
export function visitJsonLines(chunks: Iterable<Buffer>, visitor: LineVisitor, linesBefore = 0): number {
  const visit = recordVisitor(visitor, linesBefore ? false : undefined);
  let line = linesBefore;
  let carried: Buffer[] = [];
  let carriedBytes = 0;
  const finishLine = (tail: Buffer, last: boolean) => {
    line++;
    if (carriedBytes + tail.length > MAX_LINE_BYTES) visitor.damaged("long-line", line, carried[0] ?? tail);
    else visit(carriedBytes ? Buffer.concat([...carried, tail]) : tail, line, last);
    if (carriedBytes) [carried, carriedBytes] = [[], 0];
  };
  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      finishLine(chunk.subarray(start, end), false);
      if (visitor.finished?.()) return line;
      start = end + 1;
    }
    if (start < chunk.length && carriedBytes <= MAX_LINE_BYTES) carried.push(Buffer.from(chunk.subarray(start)));
    carriedBytes += chunk.length - start;
  }
  if (carriedBytes) finishLine(Buffer.alloc(0), true);
  visit.flush();
  return line;
}

/** Turns lines into records. A file that went through a pretty-printer has each record on several lines. */
function recordVisitor(visitor: LineVisitor, knownPretty: boolean | undefined) {
  let pretty = knownPretty;
  let open: { line: number; parts: string[]; length: number } | undefined;
  const parse = (text: string, line: number, bytes: Buffer, last: boolean) => {
    const value = tryParse(text);
    if (isObject(value)) return visitor.record(value, line);
    const { records, complete } = value === undefined ? gluedRecords(text) : { records: [], complete: false };
    for (const record of records) visitor.record(record, line);
    if (!complete) visitor.damaged(last ? "torn-line" : "bad-line", line, bytes);
  };
  const flush = () => {
    if (open) visitor.damaged("torn-line", open.line, Buffer.alloc(0));
    open = undefined;
  };
  const visit = (bytes: Buffer, line: number, last: boolean) => {
    if (!pretty && endsLikeRecord(bytes) && visitor.ignores(bytes)) return;
    const text = bytes.toString().trimEnd();
    if (!text) return;
    pretty ??= text === "{";
    if (pretty && text === "{") {
      flush();
      open = { line, parts: [], length: 0 };
    }
    if (!open) return parse(text, line, bytes, last);
    open.parts.push(text);
    open.length += text.length;
    if (open.length > MAX_LINE_BYTES) visitor.damaged("long-line", open.line, bytes);
    else if (text === "}") parse(open.parts.join(""), open.line, bytes, false);
    else return;
    open = undefined;
  };
  return Object.assign(visit, { flush });
}

function endsLikeRecord(bytes: Buffer): boolean {
  return bytes[bytes.length - (bytes[bytes.length - 1] === 0x0d ? 2 : 1)] === 0x7d;
}

/** The whole records on a line that holds several, or stray bytes beside one. */
function gluedRecords(text: string): { records: JsonObject[]; complete: boolean } {
  const records: JsonObject[] = [];
  let complete = true;
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const char = text[index] ?? "";
    if (inString) {
      if (char === "\\") index++;
      else if (char === '"') inString = false;
    } else if (char === "{") {
      if (depth++ === 0) start = index;
    } else if (depth === 0) {
      if (char.trim()) complete = false;
    } else if (char === '"') inString = true;
    else if (char === "}" && --depth === 0) {
      const value = tryParse(text.slice(start, index + 1));
      if (isObject(value)) records.push(value);
      else complete = false;
    }
  }
  return { records, complete: complete && depth === 0 };
}
