import { VERSION } from "../../base/version.ts";
import { languageOf } from "../languages.ts";
import { PROVIDER } from "./entire-snapshot.ts";
import type { Edge, WholeGraph } from "./graph.ts";

const RELATIONS = {
  calls: "CALLS",
  constructs: "CONSTRUCTS",
  extends: "EXTENDS",
  imports: "IMPORTS",
  references: "ACCESSES",
};
const FAILURES = { damaged: "E_PARSE_ERROR", unseen: "E_FILE_READ" };

/** The records of a snapshot in Entire graph's schema 1.1. `exported` and `called_from_outside` are our additions. */
export function* snapshotRecords(graph: WholeGraph, repository: string, commit = ""): Iterable<object> {
  const repoKey = `local/${repository}`;
  const fileId = (path: string) => `${repoKey}:file:${path}`;
  const [files, symbols] = [graph.files(), graph.symbols()];
  yield {
    schema_version: "1.1",
    provider: PROVIDER,
    provider_version: VERSION,
    repo_key: repoKey,
    commit,
    profile: "full",
    relation_set: Object.values(RELATIONS),
  };
  for (const path of files) yield { record_type: "file", id: fileId(path), path, language: languageOf(path) };
  for (const symbol of symbols) {
    yield {
      record_type: "symbol",
      id: symbol.id,
      kind: symbol.kind,
      name: symbol.name,
      qualified_name: symbol.qualifiedName,
      file_path: symbol.path,
      start_line: symbol.startLine,
      end_line: symbol.endLine,
      body_hash: graph.bodyHashOf(symbol),
      language: languageOf(symbol.path),
      exported: symbol.exported,
      called_from_outside: symbol.calledFromOutside,
    };
  }
  let relations = 0;
  for (const symbol of symbols) {
    for (const edge of graph.edgesTo(symbol)) {
      relations++;
      yield relationOf(edge, edge.from?.id ?? fileId(edge.path));
    }
  }
  yield {
    record_type: "summary",
    languages: [...new Set(files.map(languageOf))],
    warnings: [],
    partial_failures: files.flatMap((path) => {
      const coverage = graph.coverageOf(path);
      return coverage === "parsed" ? [] : [{ code: FAILURES[coverage], severity: "warning", file_path: path }];
    }),
    stats: { files: files.length, symbols: symbols.length, relations },
  };
}

function relationOf({ kind, to, path, line, resolution }: Edge, fromId: string): object {
  const isResolved = resolution === "resolved";
  return {
    record_type: "relation",
    from_id: fromId,
    to_id: to.id,
    type: RELATIONS[kind],
    confidence: isResolved ? 1 : 0.5,
    reason: resolution,
    resolution: isResolved ? "exact" : "name_only",
    evidence: [{ kind: "use", file_path: path, start_line: line, end_line: line }],
    warning_codes: [],
  };
}
