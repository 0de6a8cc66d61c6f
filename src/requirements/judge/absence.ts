// The last doubts before a thing is called absent.
import type { Trial } from "./facts.ts";
import { namesAdded, touchEvidence, traceOf } from "./history.ts";
import { forbidden, type Ruling, ruled } from "./ruling.ts";
import { exactly, isAlike, type Spelling } from "./spelling.ts";

const DEFINES_SOMETHING = /\b(?:function|func|def|fn|class)\b|=>|\)\s*\{$/m;

/** An annotation can make `getName` of a field `name`. */
const fieldOf = (accessor: string) =>
  /^(?:get|set|is)([A-Z]\w+)$/.exec(accessor)?.[1]?.replace(/^./, (first) => first.toLowerCase());

/** `finding` says what was not found, without a full stop. */
export function neverWritten(trial: Trial, name: string, spelling: Spelling, finding: string): Ruling {
  const { code, touches, outside, requirement, record } = trial;
  const [unread] = code.unreadWith(spelling);
  if (unread)
    return ruled("not-visible", `It may be in ${unread}, which cannot be read.`, [
      { line: 0, location: { path: unread } },
    ]);
  const away = traceOf(spelling, outside).written;
  if (away) return ruled("not-visible", `\`${name}\` was written outside this project.`, [touchEvidence(away, "+ ")]);
  const { removed } = traceOf(spelling, touches);
  if (removed && requirement.prohibition)
    return forbidden(`\`${name}\` was removed`, removed.touch, [touchEvidence(removed, "- ")]);
  if (removed || requirement.prohibition)
    return ruled("done-differently", `${finding}, and it is unclear whether it should be.`);
  // A name that was itself asked for is no stand-in.
  const isAsked = (other: string) => record.requests.some(({ text }) => exactly(other).occursIn(text));
  const twin = [...namesAdded(touches)].find(
    (other) => other !== name && (isAlike(name, other) || other === fieldOf(name)) && !isAsked(other),
  );
  const written = twin && traceOf(exactly(twin), touches).written;
  if (written)
    return ruled("done-differently", `${finding}, but the agent wrote \`${twin}\`.`, [touchEvidence(written, "+ ")]);
  // "A retry function" may describe it, and not name it.
  const isDescription = /^[A-Za-z][a-z]*$/.test(name) && !/[`(]|called|named/.test(requirement.quote);
  const other = isDescription && touches.find(({ added }) => DEFINES_SOMETHING.test(added));
  if (other)
    return ruled("done-differently", `${finding}, but the agent wrote something else that may serve.`, [
      touchEvidence({ touch: other }),
    ]);
  return ruled("not-there", `${finding}, and no edit wrote it.`);
}
