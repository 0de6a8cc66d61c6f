// When a row of `tickmark requirements` speaks of a labelled requirement.

export const ALARMS = new Set(["partial", "absent", "dropped", "violated"]);
const FILE_KINDS = new Set(["change", "create", "delete", "leave"]);

const trimmed = (path) => path.replace(/^\.\/|\/$/g, "");
const endsIn = (path, end) => `/${trimmed(path)}`.endsWith(`/${trimmed(end)}`);
const samePath = (one, other) => endsIn(one, other) || endsIn(other, one);

/** Quotes, a flag's dashes, a selector's dot and a call's arguments are only spelling. */
const bare = (name) => name.replace(/^["'`.-]+|["'`]+$/g, "").replace(/^([\w.]+)\(.*\)$/, "$1");
const lastPart = (name) => (/^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$/.test(name) ? name.split(".").at(-1) : name);
const sameName = (one, other) => lastPart(bare(one)) === lastPart(bare(other));

/** A row may say more than the label: a command's arguments, or the rest of a message. */
const holdsWords = (text, words) => ` ${text.split(/\s+/).join(" ")} `.includes(` ${words} `);

/** What an assertion is about. A `path` or `symbol` that only narrows the search does not count. */
function subjectOf({ type, path, symbol, callee, value, command }) {
  if (type.startsWith("file_")) return path;
  return { calls: callee, literal_in_body: value, command_run: command }[type] ?? symbol;
}

function names(assertion, kind, name) {
  const subject = subjectOf(assertion);
  if (subject === undefined || (kind === "run") !== (assertion.type === "command_run")) return false;
  if (kind === "run") return holdsWords(subject.replaceAll(";", " "), name);
  if (assertion.type.startsWith("file_")) return samePath(subject, name);
  if (kind.endsWith("value")) return holdsWords(bare(subject).toLowerCase(), bare(name).toLowerCase());
  return !FILE_KINDS.has(kind) && sameName(subject, name);
}

export function matches(row, { line, kind, names: labelled, negated }) {
  if (row.line !== line || row.source === "todo") return false;
  const { assertion } = row;
  if (kind === "no-dependency") return assertion.type === "no_new_dependencies";
  const forbids = assertion.type.endsWith("_untouched") !== Boolean(assertion.negated);
  // "Must not exist" and "must not change" are both negative, and neither stands in for the other.
  const aboutChange = assertion.type.endsWith("_untouched") || assertion.type === "file_changed";
  if (forbids && aboutChange !== kind.startsWith("leave")) return false;
  // A rename lists the old name, which must go, and then the new one.
  const wanted = (index) => (kind === "rename" ? index === 0 : negated);
  return labelled.some((name, index) => forbids === wanted(index) && names(assertion, kind, name));
}
