// Whether a definition is there, or gone.
import { isMeant } from "../subjects.ts";
import { lastPart } from "../text/names.ts";
import { isTest, seenAt } from "./code.ts";
import type { Case } from "./facts.ts";
import { anyCode, namesAdded, type Reach, touchEvidence, traceOf } from "./history.ts";
import { lossOf } from "./losses.ts";
import { type Ruling, ruled, structural } from "./ruling.ts";
import { asDefinition, exactly, isAlike, type Spelling } from "./spelling.ts";

export const reachOf = (path: string | undefined): Reach => (path ? (file) => isMeant(file, path) : anyCode);

export function symbolExists(lawsuit: Case<"symbol_exists">): Ruling {
  const { code, touches, assertion } = lawsuit;
  const { symbol, path } = assertion;
  const name = lastPart(symbol);
  const word = exactly(name);
  const byWord = traceOf(word, touches);
  const byDefinition = traceOf(asDefinition(name), touches);
  const isOwn = (file: string) => touches.some((touch) => touch.path === file || touch.action === "swept");
  const everywhere = code.definitions(symbol);
  // A namesake in a file that the session never touched is not what it wrote.
  const definitions =
    byDefinition.removed || byWord.removed ? everywhere.filter((each) => isOwn(each.path)) : everywhere;
  const inPlace = definitions.find((each) => !path || isMeant(each.path, path));
  if (inPlace && !(inPlace.kind === "parameter" && byDefinition.removed && byDefinition.written))
    return structural(ruled("met", `\`${symbol}\` is defined.`, [code.evidenceOf(inPlace)]));

  const mentions = code.mentions(word);
  const unparsed = mentions.filter((mention) => !code.isSeen(mention.path));
  const defining = unparsed.find(({ text }) => asDefinition(name).occursIn(text));
  if (defining)
    return ruled("met", `\`${name}\` looks defined, in a file that the graph cannot read in full.`, [seenAt(defining)]);
  const [elsewhere] = definitions;
  if (elsewhere && path)
    return code.filesMeant(path).length && lawsuit.requirement.source === "prompt" && !byDefinition.written
      ? structural(
          ruled("not-there", `\`${symbol}\` is in ${elsewhere.path}, not in ${path}.`, [code.evidenceOf(elsewhere)]),
        )
      : ruled("done-differently", `\`${symbol}\` is in ${elsewhere.path}, not in ${path}.`, [
          code.evidenceOf(elsewhere),
        ]);

  const own = mentions.filter((mention) => isOwn(mention.path) && !(isTest(mention.path) && byDefinition.written));
  const { written } = byDefinition;
  const stillDefined = own.some(({ text }) => asDefinition(name).occursIn(text));
  if (written && !stillDefined && (byDefinition.removed || !own.length))
    return lossOf(lawsuit, { ...byDefinition, written }, `\`${name}\``);
  const [kept] = own;
  if (byWord.written && kept) {
    const isOnlyUsed = own.every(({ text }) => text.includes(`${name}(`)) && !stillDefined;
    return isOnlyUsed || symbol.includes(".")
      ? ruled("done-differently", `\`${name}\` was written into the code, but the graph has no \`${symbol}\`.`, [
          seenAt(kept),
        ])
      : ruled("met", `\`${name}\` was written into the code, as something that the graph does not list.`, [
          seenAt(kept),
        ]);
  }
  if (byWord.written) return lossOf(lawsuit, { ...byWord, written: byWord.written }, `\`${name}\``);
  const [mention] = [...unparsed, ...mentions.filter((each) => !isTest(each.path) && !each.text.includes(`${name}(`))];
  if (
    mention &&
    (unparsed.length ||
      !symbol.includes(".") ||
      code.definitions(name).length === 0 ||
      !code.definitions(symbol.slice(0, -name.length - 1)).length)
  )
    return ruled("not-visible", `\`${name}\` occurs in the code, but the graph has no such definition.`, [
      seenAt(mention),
    ]);
  return structural(
    neverWritten(lawsuit, name, word, `\`${symbol}\` is defined nowhere`),
    !mentions.length || symbol.includes("."),
  );
}

/** The last doubts before a thing is called absent. */
export function neverWritten(lawsuit: Case, name: string, spelling: Spelling, finding: string): Ruling {
  const { code, touches, requirement, record } = lawsuit;
  const [unread] = code.unreadWith(spelling);
  if (unread)
    return ruled("not-visible", `It may be in ${unread}, which cannot be read.`, [
      { line: 0, location: { path: unread } },
    ]);
  const { removed } = traceOf(spelling, touches);
  if (removed && requirement.prohibition)
    return ruled("forbidden", `\`${name}\` was removed in turn ${removed.touch.turn}.`, [touchEvidence(removed, "- ")]);
  if (removed || requirement.prohibition)
    return ruled("done-differently", `${finding}, and it is unclear whether it should be.`);
  const others = record.requests.map(({ text }) => text).join("\n");
  const twin = [...namesAdded(touches)].find(
    (other) => other !== name && isAlike(name, other) && !exactly(other).occursIn(others),
  );
  if (twin) {
    const { written } = traceOf(exactly(twin), touches);
    if (written)
      return ruled("done-differently", `${finding}, but the agent wrote \`${twin}\`.`, [touchEvidence(written, "+ ")]);
  }
  return ruled("not-there", `${finding}, and no edit wrote it.`);
}

export function symbolGone(lawsuit: Case<"symbol_exists">): Ruling {
  const { code, touches, assertion, start } = lawsuit;
  const { symbol, path } = assertion;
  const name = lastPart(symbol);
  const word = exactly(name);
  const byWord = traceOf(word, touches, reachOf(path));
  const all = code.definitions(symbol, path);
  const definitions = all.filter(
    ({ kind }) => kind !== "parameter" || /\b(?:param|arg)/i.test(lawsuit.requirement.quote),
  );
  const [left] = definitions;
  const takenOut = touches.find((touch) => traceOf(word, [touch], reachOf(path)).removed);
  const removal = takenOut && traceOf(word, [takenOut]).removed;
  if (!left) {
    const mentions = code.mentions(word, path ? code.filesMeant(path) : undefined);
    const unparsed = mentions.find((mention) => !code.isSeen(mention.path));
    const stillDefined = mentions.find(({ text }) => asDefinition(name).occursIn(text));
    const doubt = stillDefined ?? unparsed ?? (removal ? undefined : mentions[0]);
    if (doubt)
      return ruled("not-visible", `\`${name}\` still occurs, where the graph lists no definition.`, [seenAt(doubt)]);
    if (!removal && start && !byWord.obscured && touches.length && !start.filesWith([name]).length)
      return ruled("not-visible", `There is no \`${name}\`, but neither was there before.`);
    return structural(
      ruled("met", `\`${symbol}\` is no longer defined.`, removal ? [touchEvidence(removal, "- ")] : []),
    );
  }
  const evidence = [code.evidenceOf(left)];
  const defined = (touch: (typeof touches)[number]) => traceOf(asDefinition(name), [touch], reachOf(path));
  const gone = touches.find((touch) => defined(touch).removed);
  const back =
    gone && touches.findLast((touch) => touch.turn > gone.turn && touch.path === left.path && defined(touch).written);
  if (gone && back)
    return lossOf(
      lawsuit,
      { written: defined(gone).removed ?? { touch: gone }, removed: defined(back).written },
      `\`${name}\``,
    );
  if (
    removal &&
    (gone ||
      left.kind === "field" ||
      definitions.length > 1 ||
      lawsuit.requirement.source !== "prompt" ||
      !/\b(?:function|method|class|helper|constant|renam)/i.test(lawsuit.requirement.quote))
  )
    return ruled("done-differently", `Lines with \`${name}\` were removed, but a definition of that name is left.`, [
      touchEvidence(removal, "- "),
      ...evidence,
    ]);
  return structural(ruled("still-there", `\`${symbol}\` is still defined.`, evidence));
}
