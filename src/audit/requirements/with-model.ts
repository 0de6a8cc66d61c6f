import type { SourceTree } from "../../git/source-tree.ts";
import { exactly } from "../../requirements/judge/spelling.ts";
import type { Ask } from "../../requirements/model/ask.ts";
import type { WorkRecord } from "../../requirements/record.ts";
import type { Requirement } from "../../requirements/requirement.ts";
import { isMeant } from "../../requirements/subjects.ts";
import { ownWords } from "../../requirements/text/pasted.ts";
import { followAcrossTurns } from "../../requirements/withdrawals.ts";
import type { ModelReport } from "../report.ts";

/** The model sees the person's own words, and neither the code nor what the agent did. */
export async function withProposals(
  found: readonly Requirement[],
  { requests, touches }: WorkRecord,
  tree: SourceTree,
  { ask, contextTokens }: { ask: Ask; contextTokens?: number },
): Promise<{ requirements: Requirement[]; model: ModelReport }> {
  const isKnown = (name: string) => {
    const word = exactly(name);
    if (
      touches.some(({ path, added, removed }) => isMeant(path, name) || word.occursIn(added) || word.occursIn(removed))
    )
      return true;
    if (tree.paths().some((path) => isMeant(path, name))) return true;
    return [...tree.read(tree.filesWith(word.needles)).values()].some(
      (file) => "text" in file && word.occursIn(file.text),
    );
  };
  const own = requests.map((request) => ({ ...request, text: ownWords(request.text, request.plan) }));
  const { proposeRequirements } = await import("../../requirements/model/propose.ts");
  const { requirements, superseded, discarded, failures, usage } = await proposeRequirements(own, {
    ask,
    isKnown,
    found,
    contextTokens,
  });
  const all = [...found.filter((each) => !superseded.includes(each)), ...requirements].sort((a, b) => a.line - b.line);
  return {
    requirements: followAcrossTurns(all, requests),
    model: { added: requirements.length, discarded, failures, usage },
  };
}
