// Whether a value, a flag or a piece of text stands in a definition, a file or anywhere in the code.
import { lastPart } from "../text/names.ts";
import { isProse, isTest, type Mention, seenAt } from "./code.ts";
import type { Case } from "./facts.ts";
import { anyCode, linesWith, type Reach, touchEvidence, traceOf } from "./history.ts";
import { lossOf } from "./losses.ts";
import { type Ruling, ruled } from "./ruling.ts";
import { asValue, exactly, type Spelling } from "./spelling.ts";
import { neverWritten, reachOf } from "./symbols.ts";

interface Search {
  spelling: Spelling;
  mentions: Mention[];
  reach: Reach;
  where: string;
  /** The lines that define the symbol, when one is named. */
  body?: Mention[];
}

function search({ code, assertion: { value, symbol, path } }: Case<"literal_in_body">): Search | undefined {
  const spelling = asValue(value);
  const files = path ? code.filesMeant(path) : undefined;
  if (!symbol) {
    const reach: Reach = path ? reachOf(path) : (file) => anyCode(file) && !isTest(file);
    return {
      spelling,
      mentions: code.mentions(spelling, files).filter((each) => reach(each.path)),
      reach,
      where: path ?? "the code",
    };
  }
  const name = exactly(lastPart(symbol));
  const where = `\`${symbol}\``;
  const definitions = code.definitions(symbol, path).filter(({ kind }) => kind !== "field" && kind !== "parameter");
  if (definitions.length) {
    const mentions = definitions.flatMap((each) => code.mentionsIn(each, spelling));
    const body = definitions
      .filter((each) => each.startLine === each.endLine)
      .flatMap((each) => code.mentionsIn(each, name));
    return { spelling, mentions, reach: (file) => definitions.some((each) => each.path === file), where, body };
  }
  // A key in a settings file, a field or an argument has its value on the same line.
  const body = code.mentions(name, files).filter((each) => files || !isTest(each.path));
  const both = { needles: name.needles, occursIn: (text: string) => name.occursIn(text) && spelling.occursIn(text) };
  const mentions = body.filter(({ text }) => spelling.occursIn(text));
  return body.length ? { spelling: both, mentions, reach: reachOf(path), where, body } : undefined;
}

export function literalPresent(lawsuit: Case<"literal_in_body">): Ruling {
  const { assertion, touches, code } = lawsuit;
  const { value, symbol, path } = assertion;
  const found = search(lawsuit);
  if (!found) {
    const trace = traceOf(exactly(lastPart(symbol ?? value)), touches);
    return trace.written
      ? lossOf(lawsuit, { ...trace, written: trace.written }, `\`${symbol}\``)
      : ruled("not-visible", `The code has no \`${symbol}\`.`);
  }
  const { spelling, mentions, reach, where, body } = found;
  const trace = traceOf(spelling, touches, reach);
  const isWritten = ({ path, text }: Mention) =>
    touches.some(
      (touch) =>
        touch.path === path &&
        (touch.opaque ||
          linesWith(spelling, touch.added, path).some((line) => text.includes(line) || line.includes(text.trim()))),
    );
  // Once the session's own lines are gone, the same word in older code is no sign of the work.
  const mention =
    mentions.find(isWritten) ??
    (trace.written && trace.removed && !symbol && !stillHeld(mentions, lawsuit, spelling) ? undefined : mentions[0]);
  if (mention) return ruled("met", `\`${value}\` is in ${where}.`, [seenAt(mention)]);
  if (trace.written) {
    const moved = (symbol || path) && trace.removed && linesWith(spelling, trace.removed.touch.added, "").length > 0;
    const named =
      symbol &&
      !body?.length &&
      code
        .mentions(
          spelling,
          code.definitions(symbol).map((each) => each.path),
        )
        .find(isWritten);
    if (named) return ruled("done-differently", `\`${value}\` was written, but outside ${where}.`, [seenAt(named)]);
    if (!moved)
      return lossOf(
        lawsuit,
        { ...trace, written: trace.written },
        `\`${value}\`${symbol || path ? ` in ${where}` : ""}`,
      );
  }
  const loose = asValue(value);
  const elsewhere = traceOf(loose, touches, (file) => (!isProse(file) && !isTest(file)) || !(symbol || path)).written;
  const plain = body?.find(({ text }) => /[:=]\s*(?:[\d._]+|["'][^"']*["']|true|false)\s*[,;]?\s*$/i.test(text));
  if (elsewhere && !(plain && body?.length === 1) && !isProse(elsewhere.touch.path))
    return ruled("done-differently", `\`${value}\` was written, but not in ${where}.`, [
      touchEvidence(elsewhere, "+ "),
    ]);
  if (path && !code.filesMeant(path).length) return ruled("not-visible", `There is no ${path}.`);
  const mayDiffer = touches.some((touch) => reach(touch.path) || touch.action === "swept");
  const scaled = plain && /^\d+$/.test(value) && new RegExp(`\\b${value}_?000\\b`).test(plain.text);
  if (symbol && (scaled || (!plain && mayDiffer)))
    return ruled(
      "done-differently",
      `\`${value}\` is not in ${where}, which may have it in another form.`,
      body?.slice(0, 1).map(seenAt),
    );
  if (symbol)
    return ruled(
      "not-there",
      `\`${value}\` is not in ${where}.`,
      (plain ? [plain] : (body ?? [])).slice(0, 1).map(seenAt),
    );
  return neverWritten(lawsuit, value, spelling, `\`${value}\` is not in ${where}`);
}

/** Whether the files into which the session wrote it hold more of it than they did at the start. */
function stillHeld(mentions: readonly Mention[], { touches }: Case, spelling: Spelling): boolean {
  const count = (text: string, path: string) => linesWith(spelling, text, path).length;
  return mentions.some(
    ({ path }) =>
      touches
        .filter((touch) => touch.path === path)
        .reduce((sum, { added, removed }) => sum + count(added, path) - count(removed, path), 0) > 0,
  );
}

export function literalAbsent(lawsuit: Case<"literal_in_body">): Ruling {
  const { assertion, touches, requirement } = lawsuit;
  const { value, symbol } = assertion;
  const found = search(lawsuit);
  if (!found) return ruled("not-visible", `The code has no \`${symbol}\`.`);
  const { spelling, mentions, reach, where } = found;
  const steps = touches.map((touch) => traceOf(spelling, [touch], reach));
  const isLeft = (text = "") =>
    mentions.find((mention) => mention.text.trim() === text || (text.length > 12 && mention.text.includes(text)));
  const added = steps.findLast(
    ({ written }) => written && linesWith(spelling, written.touch.added, written.touch.path).some(isLeft),
  )?.written;
  const [left] = mentions;
  if (requirement.prohibition) {
    // A word of the language, such as `any`, also occurs in strings.
    const isCode =
      added?.text && spelling.occursIn(/^\w+$/.test(value) ? added.text.replace(/"[^"]*"|'[^']*'/g, "") : added.text);
    return added && isCode
      ? ruled("forbidden", `\`${value}\` was written into ${where} in turn ${added.touch.turn}.`, [
          touchEvidence(added, "+ "),
          ...[isLeft(added.text) ?? []].flat().map(seenAt),
        ])
      : ruled("met", `No recorded edit brought \`${value}\` into ${where}.`);
  }
  const removed = steps.find((step) => step.removed)?.removed;
  if (!left)
    return removed || lawsuit.start?.filesWith(spelling.needles).length !== 0
      ? ruled("met", `\`${value}\` is not in ${where}.`, removed ? [touchEvidence(removed, "- ")] : [])
      : ruled("not-visible", `\`${value}\` is not in ${where}, but neither was it before.`);
  if (removed && added && added.touch.turn > removed.touch.turn)
    return lossOf(lawsuit, { written: removed, removed: added }, `\`${value}\``);
  return removed
    ? ruled("done-differently", `\`${value}\` was removed in places, and is left in others.`, [
        touchEvidence(removed, "- "),
        seenAt(left),
      ])
    : ruled("still-there", `\`${value}\` is still in ${where}.`, [seenAt(left)]);
}
