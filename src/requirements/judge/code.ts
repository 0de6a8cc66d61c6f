// Questions about the code under judgement, answered by its graph.
import type { CodeGraph, CodeSymbol } from "../../code/graph/graph.ts";
import { lastPartOf } from "../../code/graph/names.ts";
import type { SourceTree } from "../../git/source-tree.ts";
import { isMeant } from "../subjects.ts";
import { CodeText, isTest, type Mention } from "./code-text.ts";
import type { RequirementEvidence } from "./ruling.ts";
import type { Spelling } from "./spelling.ts";

export class Code extends CodeText {
  constructor(
    tree: SourceTree,
    readonly graph: CodeGraph,
    needles: ReadonlySet<string>,
  ) {
    super(tree, needles);
  }

  mentionsIn({ path, startLine, endLine }: CodeSymbol, spelling: Spelling): Mention[] {
    return this.mentions(spelling, [path]).filter(({ line }) => line >= startLine && line <= endLine);
  }

  /** `pkg.Parse` names its package, and `Cache.get` its class. Only the second is part of a qualified name. */
  definitions(symbol: string, path?: string): CodeSymbol[] {
    const qualified = this.graph.symbolsNamed(symbol);
    const container = lastPartOf(symbol.slice(0, Math.max(symbol.lastIndexOf("."), 0)));
    const isModule = container && !qualified.length && !this.graph.symbolsNamed(container).length;
    const found = isModule ? this.graph.symbolsNamed(lastPartOf(symbol)) : qualified;
    const weight = ({ kind, path }: CodeSymbol) => (kind === "parameter" ? 2 : 0) + (isTest(path) ? 1 : 0);
    return found.filter((each) => !path || isMeant(each.path, path)).sort((a, b) => weight(a) - weight(b));
  }

  /** Whether the graph would list any definition in the file. */
  isSeen(path: string): boolean {
    return this.graph.coverageOf(path) === "parsed" && (this.graph.sees?.("parameter", path) ?? true);
  }

  evidenceOf({ path, startLine }: CodeSymbol): RequirementEvidence {
    return this.evidenceAt({ path, line: startLine });
  }
}
