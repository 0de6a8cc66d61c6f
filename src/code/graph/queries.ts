// The questions that `tickmark graph` puts to any graph.
import type { CodeGraph, CodeSymbol, Coverage, Edge, WholeGraph } from "./graph.ts";

/** Exact names first, then names that hold the pattern, then members of what does. `*` stands for any text. */
export function searchSymbols(graph: WholeGraph, pattern: string): CodeSymbol[] {
  const wanted = pattern.toLowerCase();
  const parts = wanted.split("*");
  const matches = (text: string) => (parts.length > 1 ? fitsGlob(text, parts) : text.includes(wanted));
  const ranks: CodeSymbol[][] = [[], [], []];
  for (const symbol of graph.symbols()) {
    const [name, qualified] = [symbol.name.toLowerCase(), symbol.qualifiedName.toLowerCase()];
    if (symbol.name === pattern || symbol.qualifiedName === pattern) ranks[0]?.push(symbol);
    else if (matches(name)) ranks[1]?.push(symbol);
    else if (wanted.includes(".") && matches(qualified)) ranks[2]?.push(symbol);
  }
  const isMinor = ({ kind }: CodeSymbol) => Number(kind === "parameter" || kind === "field");
  return ranks.flatMap((rank) => rank.sort((a, b) => isMinor(a) - isMinor(b)));
}

function fitsGlob(text: string, [first = "", ...rest]: readonly string[]): boolean {
  const last = rest.pop() ?? "";
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at + last.length <= text.length;
}

export interface Dependent {
  edge: Edge;
  /** 1 for a direct use. */
  depth: number;
  /** Every edge on the way is resolved. */
  resolved: boolean;
}

/** The uses of `targets`, the uses of what holds those, and so on. Imports are no uses. */
export function dependentsOf(graph: CodeGraph, targets: readonly CodeSymbol[], maxDepth: number): Dependent[] {
  const found: Dependent[] = [];
  const seen = new Set(targets.map(({ id }) => id));
  const doubtful: { symbol: CodeSymbol; depth: number }[] = [];
  // The sure ways are followed first, so that nothing they reach is reported as a guess.
  for (const [queue, isSure] of [
    [targets.map((symbol) => ({ symbol, depth: 0 })), true],
    [doubtful, false],
  ] as const) {
    for (const { symbol, depth } of queue) {
      if (depth > 0 && seen.has(symbol.id)) continue;
      seen.add(symbol.id);
      for (const edge of graph.edgesTo(symbol)) {
        if (edge.kind === "imports" || edge.from?.id === symbol.id) continue;
        const resolved = isSure && edge.resolution === "resolved";
        found.push({ edge, depth: depth + 1, resolved });
        if (edge.from && depth + 1 < maxDepth)
          (resolved ? queue : doubtful).push({ symbol: edge.from, depth: depth + 1 });
      }
    }
  }
  return found.sort((a, b) => a.depth - b.depth);
}

export interface SymbolChange {
  change: "added" | "removed" | "changed";
  symbol: CodeSymbol;
}

export interface GraphDiff {
  changes: SymbolChange[];
  /** Files that differ, but that one side could not see, or saw only around syntax errors. */
  uncertain: { path: string; coverage: Coverage }[];
}

/** Compares the symbols of `paths`. A change to a member is a change to what holds it, too. */
export function diffGraphs(before: WholeGraph, after: WholeGraph, paths: readonly string[]): GraphDiff {
  const diff: GraphDiff = { changes: [], uncertain: [] };
  const sides = [before, after].map((graph) => ({ graph, files: new Set(graph.files()) }));
  for (const path of paths) {
    const coverages = sides.filter(({ files }) => files.has(path)).map(({ graph }) => graph.coverageOf(path));
    const coverage = coverages.includes("unseen") ? "unseen" : coverages.find((one) => one === "damaged");
    if (coverage) diff.uncertain.push({ path, coverage });
    if (coverage === "unseen") continue;
    const old = new Map(before.symbolsIn(path).map((symbol) => [symbol.id, symbol]));
    for (const symbol of after.symbolsIn(path)) {
      const earlier = old.get(symbol.id);
      old.delete(symbol.id);
      if (!earlier) diff.changes.push({ change: "added", symbol });
      else if (
        before.bodyHashOf(earlier) !== after.bodyHashOf(symbol) ||
        (earlier.exported !== symbol.exported && symbol.qualifiedName === symbol.name)
      )
        diff.changes.push({ change: "changed", symbol });
    }
    for (const symbol of old.values()) diff.changes.push({ change: "removed", symbol });
  }
  return diff;
}
