// Whether one turn can have dropped or violated anything, by a glance at words alone. Most turns cannot, and then a
// hook need not read the requests at all. It may say yes wrongly, but not no.
import type { Touch, WorkRecord } from "./record.ts";
import type { Request } from "./requirement.ts";

/** Every requirement but two kinds of prohibition has a name that is marked in one of these ways. */
const HAS_NAME =
  /[`"'“_/]|[a-z\d][A-Z]|[A-Z]{3}|\w[.(-]\w|\(\)|(?:^| )(?:\.\w|--)|\b(?:called|named|function|method|class|property|constant|parameter|[Rr]ename|\w+file)\b/;
const FORBIDS =
  /\b(?:don.?t|not|never|no|zero|without|avoid|leave|keep|preserve|only|stay|remain|off.limits|\w+n.t)\b/i;
const REMOVES = /\b(?:remov|delet|drop|renam|rid|strip|eliminat|inline|stop|unused|dead|out|away)/i;

const wordsIn = (text: string) => text.toLowerCase().match(/[a-z][a-z\d]+/g) ?? [];

/** The requests from the first that the turn's work can bear on. Later ones are needed too, since they can withdraw it. */
export function suspectRequests({ requests, touches, commands }: WorkRecord, turn: number): Request[] {
  const latest = touches.filter((touch) => touch.turn === turn);
  const installs = [...commands.values()].some(
    (ran) =>
      ran.turn === turn &&
      ran.argv[0] !== "git" &&
      ran.argv.some((word) => /^(?:add|i|install|get|require)$/.test(word)),
  );
  if (!latest.length && !installs) return [];
  const wipes = ({ action, opaque }: Touch) => opaque || action === "deleted" || action === "rewritten";
  const lost = new Set(
    latest.flatMap(({ removed, path }) => (removed ? wordsIn(`${removed} ${path.slice(path.lastIndexOf("/"))}`) : [])),
  );
  const mayLoseAnything = latest.some(wipes);
  const first = requests.findIndex(({ text }) => {
    if (FORBIDS.test(text)) return true;
    return (
      HAS_NAME.test(text) && (mayLoseAnything || REMOVES.test(text) || wordsIn(text).some((word) => lost.has(word)))
    );
  });
  return first < 0 ? [] : requests.slice(first);
}
