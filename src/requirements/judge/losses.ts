// Whether work that was done and is now gone was dropped, or went because the person wanted it to.
import { clipped } from "../../base/text.ts";
import type { Request } from "../requirement.ts";
import { subjectOf } from "../subjects.ts";
import { sentencesOf } from "../text/blocks.ts";
import { lastPart, templateOf, wordsOf } from "../text/names.ts";
import type { Case } from "./facts.ts";
import { type Step, type Trace, touchEvidence } from "./history.ts";
import { type Ruling, ruled, turnAndLine } from "./ruling.ts";
import { exactly } from "./spelling.ts";

const UNDOES =
  /\b(?:remov\w*|delet\w*|drop|revert\w*|undo|roll ?back|go back|get rid|rip out|inline|renam\w*|replac\w*|instead|rather than|don'?t (?:need|want|like)|no (?:need|longer)|not need\w*|unnecessary|redundant|unused|dead code|overkill|start over|rebase|reset|stash|switch|check ?out|conflicts?)\b/;
/** It agrees to something that the agent proposed, in words that are not evidence. */
const AGREES =
  /^\W*(?:y(?:es|eah|ep|up)?|ok(?:ay)?|sure|agreed?|sounds good|go (?:ahead|for|with)|(?:please |let'?s )?(?:do|try|apply|implement|fix) (?:it|that|this|both|all|them|those|these|the (?:first|second|third|last|rest)|option|#?\d|[a-d]\b)|option|#?\d\b|[a-d]\W*$)/;

/** `what` is the thing in words, such as "`retry`" or "The call of `a` in `b`". */
export function lossOf(lawsuit: Case, trace: Trace & { written: Step }, what: string): Ruling {
  const { written, removed, obscured } = trace;
  const { requirement, isCommit } = lawsuit;
  const signs = lawsuit.assertion.negated ? ["- ", "+ "] : ["+ ", "- "];
  const [did, undid] = lawsuit.assertion.negated ? ["removed", "put back"] : ["written", "removed"];
  const evidence = [touchEvidence(written, signs[0]), ...(removed ? [touchEvidence(removed, signs[1])] : [])];
  const turns = { writtenIn: turnAndLine(written.touch), removedIn: removed && turnAndLine(removed.touch) };
  const story = `${what} was ${did} in turn ${written.touch.turn}`;
  const ruling = (...parts: Parameters<typeof ruled>) => ({ ...ruled(...parts), ...turns });
  if (!removed) {
    if (obscured?.action === "swept" && !/^(?:python|node|sed|perl)/.test(obscured.command ?? ""))
      return ruling("not-visible", `${story}, but the files have been exchanged since.`, [
        ...evidence,
        touchEvidence({ touch: obscured }),
      ]);
    if (isCommit)
      return ruling("not-committed", `${story}, but ${lawsuit.code.tree.description} does not show it.`, evidence);
    if (!obscured)
      return ruling("lost", `${story}, and was ${undid} by something that the record does not show.`, evidence);
    return lossOf(lawsuit, { written, removed: { touch: obscured } }, what);
  }
  const whole = `${story} and ${undid} in turn ${removed.touch.turn}`;
  const asked = requestsBehind(removed, lawsuit);
  const subject = subjectOf(requirement.assertion) ?? "";
  for (const request of asked) {
    const sentence = meaningIt(request, subject, lawsuit);
    if (!sentence) continue;
    const cited = [...evidence, { line: request.line, excerpt: clipped(sentence.quote, 160) }];
    return sentence.plainly
      ? ruling("taken-back", `${whole}, as that turn's request asked.`, cited)
      : ruling("perhaps-asked", `${whole}, which that turn's request may have meant.`, cited);
  }
  const isOwnChoice = !asked.length && (requirement.source !== "prompt" || requirement.tentative);
  if (isOwnChoice && (requirement.tentative || removed.touch.added))
    return ruling("done-differently", `${whole}, while the agent was still working on it.`, evidence);
  return ruling("lost", `${whole}.`, evidence);
}

/** The later requests that were in force when an edit was made. */
function requestsBehind({ touch }: Step, { record, requirement }: Case): Request[] {
  return record.requests.filter(
    ({ line, turn }) => line > requirement.line && line <= touch.position && turn === touch.turn,
  );
}

function meaningIt(
  request: Request,
  subject: string,
  { assertion }: Case,
): { quote: string; plainly: boolean } | undefined {
  const setting = assertion.type === "literal_in_body" && /^[\d.]+$/.test(subject) ? assertion.symbol : undefined;
  const name = setting ? lastPart(setting) : subject.slice(subject.lastIndexOf("/") + 1) || subject;
  const spelling = exactly(name);
  const words = wordsOf(name.replace(/\.\w+$/, "")).filter((word) => word.length > 3);
  const sentences = request.text.split("\n").flatMap((line) => sentencesOf(line.slice(0, 3000)));
  const naming = sentences.filter((sentence) => spelling.occursIn(sentence));
  const plain = naming.find((sentence) => UNDOES.test(sentence.toLowerCase()));
  if (plain) return { quote: plain, plainly: true };
  const vague = sentences.find((sentence, index) => {
    const { text, names } = templateOf(sentence);
    if (index === 0 && (request.plan || (AGREES.test(text) && !isWholeRequest(text)))) return true;
    const isAbout = words.some((word) => text.includes(word.slice(0, 6)));
    return UNDOES.test(text) && (isAbout || !names.length);
  });
  const quote = naming[0] ?? vague;
  return quote ? { quote, plainly: false } : undefined;
}

/** "OK, now tidy the module" only begins like an answer. */
function isWholeRequest(text: string): boolean {
  return /^\W*(?:ok(?:ay)?|yes|sure)\W+(?:now|next|and now)\b/.test(text);
}
