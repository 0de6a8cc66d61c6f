// The last doubts before a thing is called absent.
import type { Trial } from "./facts.ts";
import { namesAdded, touchEvidence, traceOf } from "./history.ts";
import { type Ruling, ruled } from "./ruling.ts";
import { exactly, isAlike, type Spelling } from "./spelling.ts";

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
    return ruled("forbidden", `\`${name}\` was removed in turn ${removed.touch.turn}.`, [touchEvidence(removed, "- ")]);
  if (removed || requirement.prohibition)
    return ruled("done-differently", `${finding}, and it is unclear whether it should be.`);
  // A name that was itself asked for is no stand-in.
  const isAsked = (other: string) => record.requests.some(({ text }) => exactly(other).occursIn(text));
  const twin = [...namesAdded(touches)].find((other) => other !== name && isAlike(name, other) && !isAsked(other));
  const written = twin && traceOf(exactly(twin), touches).written;
  if (written)
    return ruled("done-differently", `${finding}, but the agent wrote \`${twin}\`.`, [touchEvidence(written, "+ ")]);
  return ruled("not-there", `${finding}, and no edit wrote it.`);
}
