import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TickmarkError } from "../../src/base/errors.ts";
import { readSnapshot } from "../../src/code/graph/entire-snapshot.ts";
import { snapshotRecords } from "../../src/code/graph/write-snapshot.ts";
import { saved } from "../support/transcript.ts";
import { described, graphOf } from "./project.ts";
import { SAMPLES } from "./samples.ts";

const linesOf = (records) => records.map((record) => JSON.stringify(record)).join("\n");
const file = (path, language = "Python") => ({ record_type: "file", id: `r:file:${path}`, path, language });
const symbol = (kind, name) => ({
  record_type: "symbol",
  id: name,
  kind,
  name: name.split(".").pop(),
  qualified_name: name,
  file_path: "a.py",
  start_line: 2,
  end_line: 4,
});
const relation = (from_id, type, to_id, resolution = "exact") => ({
  record_type: "relation",
  from_id,
  type,
  to_id,
  resolution,
});

const RECORDS = [
  { schema_version: "1.7", provider: "entire-graph", commit: "abcdef1" },
  ...["a.py", "broken.py", "huge.py"].map((path) => file(path)),
  file("a.md", "Markdown"),
  symbol("class", "Cart"),
  symbol("method", "Cart.add"),
  symbol("function", "idle"),
  { record_type: "novelty" },
  relation("r:file:a.py", "DEFINES", "idle"),
  relation("Cart", "CONTAINS", "Cart.add"),
  relation("idle", "ASYNC_CALLS", "Cart.add", "name_only"),
  relation("r:file:a.py", "CONSTRUCTS", "Cart"),
  relation("idle", "CALLS", "external:symbol:print"),
  {
    record_type: "summary",
    language_tiers: { Python: "semantic", Markdown: "inventory-only" },
    partial_failures: [
      { code: "E_PARSE_ERROR", file_path: "broken.py" },
      { code: "E_FILE_TOO_LARGE", file_path: "huge.py" },
    ],
  },
];

describe("an Entire graph snapshot", () => {
  it("gives uses, and says what it cannot see", () => {
    const graph = readSnapshot(saved(linesOf(RECORDS)));
    expect(graph.commit).toBe("abcdef1");
    expect(graph.edges().map(described)).toEqual(["idle calls Cart.add ~", "a.py constructs Cart"]);
    expect(graph.symbolsNamed("add").map(({ id }) => id)).toEqual(["Cart.add"]);
    expect(["a.py", "broken.py", "huge.py", "a.md", "b.py"].map(graph.coverageOf)).toEqual([
      "parsed",
      "damaged",
      "unseen",
      "unseen",
      "unseen",
    ]);
    expect([graph.sees("method", "a.py"), graph.sees("parameter", "a.go"), graph.sees("field", "a.py")]).toEqual([
      true,
      false,
      false,
    ]);
  });

  it("is read as Windows saves it", () => {
    const text = `\ufeff${linesOf(RECORDS).replaceAll("\n", "\r\n")}\r\n\r\n`;
    for (const encoding of ["utf8", "utf16le"])
      expect(readSnapshot(saved(Buffer.from(text, encoding))).edges()).toHaveLength(2);
  });

  it.each([
    ["", /is empty/],
    ["hello", /is not a graph snapshot/],
    ['{"schema_version":"2.0"}', /has schema 2.0, and only 1.x/],
    ['{"schema_version":"10.1"}', /has schema 10.1/],
    [linesOf(RECORDS.slice(0, -1)), /cut short/],
    [linesOf(RECORDS.slice(0, 1)), /cut short/],
    [linesOf(RECORDS).slice(0, -9), /Line 15 .* is not a JSON record/],
  ])("is refused with the cause (%#)", (text, cause) => {
    expect(() => readSnapshot(saved(text))).toThrow(cause);
  });

  it("is read or refused, whatever a field holds", () => {
    const edits = fc.array(fc.tuple(fc.nat(RECORDS.length - 1), fc.nat(), fc.jsonValue({ maxDepth: 2 })), {
      minLength: 1,
      maxLength: 6,
    });
    const holds = (changes) => {
      const records = structuredClone(RECORDS);
      for (const [row, key, value] of changes)
        records[row][Object.keys(records[row])[key % Object.keys(records[row]).length]] = value;
      try {
        return readSnapshot(saved(linesOf(records)))
          .edges()
          .every(({ to, path }) => typeof to.name === "string" && typeof path === "string");
      } catch (error) {
        return error instanceof TickmarkError;
      }
    };
    fc.assert(fc.property(edits, holds), { seed: 7, numRuns: 100 });
  });
});

it("our own snapshot reads back as the same graph", async () => {
  const graph = await graphOf({ ...Object.assign({}, ...Object.values(SAMPLES)), "bad.py": "def (", "a.kt": "" });
  const copy = readSnapshot(saved(linesOf([...snapshotRecords(graph, "sample")])));
  const contents = (one) => [
    one.symbols(),
    one.edges(),
    one.symbols().map((each) => one.bodyHashOf(each)),
    one.files().map((path) => one.coverageOf(path)),
  ];
  expect(contents(copy)).toEqual(contents(graph));
  expect(copy.sees("parameter", "a.py")).toBe(true);
});
