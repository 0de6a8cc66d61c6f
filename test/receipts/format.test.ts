import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canonical } from "../../src/receipts/format/canonical.ts";
import { MAX_DEPTH, MAX_LINE_BYTES } from "../../src/receipts/format/events.ts";
import { parseExactly } from "../../src/receipts/format/exact-json.ts";
import { readExactly, readLine } from "../../src/receipts/format/line.ts";
import { LineSplitter } from "../../src/receipts/format/line-splitter.ts";
import { MerkleTree } from "../../src/receipts/format/merkle.ts";
import { readQuickly } from "../../src/receipts/format/quick-line.ts";
import { hashOf, sha256 } from "../../src/receipts/node-crypto.ts";
import { vector } from "./verify-support.ts";

const json = (name) => JSON.parse(readFileSync(vector(name), "utf8"));
const lineWith = (data, tail = "") =>
  `{"v":"0.1","schema_version":"1","ts":1,"seq":0,"agent":"a","kind":"k","data":${data},"prev_hash":"p","hash":"h"${tail}}`;

describe("canonical text", () => {
  it.each(json("canonical.json"))("of $input is the reference's", ({ input, canonical: expected }) => {
    expect(canonical(parseExactly(input).value)).toBe(expected);
    expect(readLine(lineWith(input)).canonical).toContain(`"data":${expected},"kind"`);
  });

  it("leaves out missing fields, and does not make them null", () => {
    expect(readLine('{"v":"0.1","seq":0,"note":1}')).toMatchObject({
      canonical: '{"seq":0,"v":"0.1"}',
      unhashedField: "note",
    });
  });

  it("tells a lone surrogate from text that only looks like its escape", () => {
    expect(readLine(lineWith(String.raw`"\\ud800"`)).problem).toBeUndefined();
    for (const data of [String.raw`"\\\ud800"`, String.raw`{"\uDC00":1}`]) {
      expect(readLine(lineWith(data)).problem).toMatch(/lone surrogate/);
    }
  });
});

describe("the exact parser", () => {
  it("accepts just what JSON.parse does, with the same value", () => {
    const piece = fc.constantFrom(...'{}[]",:\\ \t\u0001-+.e01a'.split(""), "true", "null", '"k":', "\\u00e9");
    const noise = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
    const damaged = fc
      .tuple(fc.json({ maxDepth: 3 }), fc.nat(40), noise)
      .map(([text, at, extra]) => text.slice(0, at) + extra + text.slice(at + 1));
    const outcome = (parse) => {
      try {
        return JSON.stringify(parse(), (_, value) => (typeof value === "bigint" ? Number(value) : value));
      } catch (error) {
        return error.name;
      }
    };
    const property = fc.property(fc.oneof(fc.json(), noise, damaged), (text) => {
      expect(outcome(() => parseExactly(text).value)).toBe(outcome(() => JSON.parse(text)));
    });
    fc.assert(property, { seed: 6, numRuns: 3000 });
  });

  it("stops at its limits", () => {
    const nested = (depth) => lineWith("[".repeat(depth) + "]".repeat(depth));
    expect(readLine(nested(MAX_DEPTH - 1)).problem).toBeUndefined();
    expect(readLine(nested(MAX_DEPTH)).problem).toBe("is nested over 100 levels deep");
    expect(readLine(nested(200_000)).problem).toBe("is nested over 100 levels deep");
    expect(readLine(lineWith("9".repeat(5000))).problem).toBe("has an integer of over 4300 digits");
  });
});

describe("the quick reader", () => {
  const pieces = [
    "a",
    "b",
    "2",
    "10",
    "__proto__",
    ":",
    ",",
    "é",
    "😀",
    "～",
    "\u2028",
    ...String.raw`\" \\ \n \/ \u0061 \u0022 \u001F \ud83d\ude00 \ud800`.split(" "),
  ];
  const string = fc.array(fc.constantFrom(...pieces), { maxLength: 2 }).map((parts) => `"${parts.join("")}"`);
  const number = fc.oneof(
    fc.constantFrom(
      ..."0 -0 -0.0 1.0 1E2 1e9 1e-7 1e-400 1e23 1e999 9007199254740991 9007199254740993 9007199254740991.4 NaN".split(
        " ",
      ),
    ),
    fc.double({ noNaN: true }).map(String),
    fc.integer().map(String),
  );
  const comma = fc.constantFrom(",", " , ", ",\t");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      string,
      number,
      fc.constantFrom("true", "null"),
      tie("list"),
      tie("object"),
      tie("object"),
    ),
    list: fc.tuple(fc.array(tie("value"), { maxLength: 3 }), comma).map(([items, gap]) => `[${items.join(gap)}]`),
    object: fc
      .tuple(fc.array(fc.tuple(fc.oneof(string, fc.constantFrom('"a"', '"b"')), tie("value")), { maxLength: 3 }), comma)
      .map(([members, gap]) => `{${members.map((member) => member.join(" :")).join(gap)}}`),
  }));
  const tail = fc.constantFrom("", "", "", "", ',"note":1', ',"seq":0', ',"hash":7', ',"data":{}');

  it("either declines a line or agrees with the exact parser", () => {
    const seen = { taken: 0, shadowed: 0 };
    const property = fc.property(value, tail, (data, extra) => {
      const text = lineWith(data, extra);
      const [quick, exact] = [readQuickly(text), readExactly(text)];
      if (exact.shadowedKey !== undefined) seen.shadowed++;
      if (!quick) return;
      seen.taken++;
      expect({ ...exact, event: JSON.stringify(exact.event) }).toEqual({
        ...quick,
        event: JSON.stringify(quick.event),
      });
    });
    fc.assert(property, { seed: 6, numRuns: 10_000 });
    expect(seen.taken).toBeGreaterThan(2000);
    expect(seen.shadowed).toBeGreaterThan(2000);
  });
});

describe("the line splitter", () => {
  function split(bytes, size) {
    const lines = [];
    const splitter = new LineSplitter((line, terminated) => lines.push([line, terminated]));
    for (let start = 0; start < bytes.length; start += size) splitter.push(bytes.subarray(start, start + size));
    splitter.end();
    return lines;
  }

  it("gives the same lines wherever the chunks end", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "\n", "\r", "😀", "\u2028", "\ufeff"), maxLength: 30 });
    const property = fc.property(text, fc.integer({ min: 1, max: 40 }), (whole, size) => {
      const lines = whole.split("\n").map((line, index, all) => [line, index < all.length - 1]);
      expect(split(Buffer.from(whole), size)).toEqual(lines.filter(([line, terminated]) => line || terminated));
    });
    fc.assert(property, { seed: 6, numRuns: 1000 });
  });

  it("blames only the line that is too long, or not UTF-8", () => {
    const bytes = Buffer.from(
      `a\n\xff\nb\n${"x".repeat(MAX_LINE_BYTES + 1)}\n${"y".repeat(MAX_LINE_BYTES)}\nc`,
      "latin1",
    );
    expect(split(bytes, bytes.length).map(([line]) => line.problem ?? line[0])).toEqual([
      "a",
      "is not UTF-8",
      "b",
      "is longer than 4 MiB",
      "y",
      "c",
    ]);
  });
});

describe("the Merkle root", () => {
  function rootsOf(leaves) {
    const tree = new MerkleTree(sha256);
    const roots = [tree.root()];
    for (const leaf of leaves) {
      tree.add(leaf);
      roots.push(tree.root());
    }
    return roots;
  }

  it("is the reference's", () => {
    const { leaves, root_of_first_n } = json("merkle.json");
    expect(rootsOf(leaves)).toEqual(root_of_first_n);
  });

  it("is that of the whole tree built level by level", () => {
    const whole = (nodes) => {
      if (nodes.length === 1) return nodes[0];
      const pairs = nodes.flatMap((node, index) =>
        index % 2 ? [] : node.slice(7) + (nodes[index + 1] ?? node).slice(7),
      );
      return whole(pairs.map((pair) => hashOf(Buffer.from(pair, "hex"))));
    };
    const leaves = Array.from({ length: 130 }, (_, index) => hashOf(String(index)));
    expect(rootsOf(leaves).slice(1)).toEqual(leaves.map((_, index) => whole(leaves.slice(0, index + 1))));
  });
});
