// Plants a drop: one more turn, and one more commit, in which something that was asked for is taken out.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PLANTED_KINDS = new Set(["add", "value", "call", "create"]);
const UNRELATED = "unrelated";
const IDENTITY = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];

export function git(directory, args, input) {
  return execFileSync("git", ["-C", directory, ...args], { input, encoding: "utf8", maxBuffer: 1 << 30 });
}

export function scratchRepository(directory, clone) {
  mkdirSync(directory);
  git(directory, ["init", "--quiet"]);
  const objects = resolve(clone, git(clone, ["rev-parse", "--git-path", "objects"]).trim());
  writeFileSync(join(directory, ".git/objects/info/alternates"), `${objects}\n`);
  return directory;
}

/** A flag is often declared without its dashes. */
function patternOf(name) {
  const text = name.replace(/^--/, "");
  const edge = (character) => (/\w/.test(character) ? "\\b" : "");
  return new RegExp(`${edge(text[0])}${text.replace(/[^\w\s]/g, "\\$&")}${edge(text.at(-1))}`, "g");
}

const holds = (text, pattern) => text.search(pattern) >= 0;
const written = ({ change }) => change.content ?? change.hunks?.map(({ after }) => after).join("\n") ?? "";
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

/** Whether a line is a whole statement, field or list item, so that the rest still parses without it. */
function standsAlone(lines, index) {
  const line = lines[index];
  const balanced = count(line, /[([{]/g) === count(line, /[)\]}]/g) && count(line, /`/g) % 2 === 0;
  const unfinished = /(?:[=+|&.?:<\\]|=>)\s*$/;
  const joined = unfinished.test(line) || unfinished.test(lines[index - 1] ?? "");
  const leavesComma = /,\s*$/.test(lines[index - 1] ?? "") && !/,\s*$/.test(line);
  return balanced && !joined && !leavesComma && !/^\s*(?:[)\]}.?:|&<]|\/?\*)/.test(line);
}

function addedLines(clone, { base, commit }, path) {
  const diff = git(clone, ["diff", "-U0", "--no-ext-diff", "--no-textconv", base, commit, "--", path]);
  return [...diff.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)].flatMap(([, start, length = 1]) =>
    Array.from({ length: Number(length) }, (_, offset) => start - 1 + offset),
  );
}

/** Each hunk takes in enough of its surroundings to occur once, as a client's edit tool demands. */
function withoutName(previous, added, pattern) {
  const lines = previous.split("\n");
  const hunks = [];
  for (const index of added.filter((each) => holds(lines[each], pattern)).reverse()) {
    const kept = standsAlone(lines, index) ? [] : [lines[index].replace(pattern, UNRELATED)];
    const text = lines.join("\n");
    const around = (reach) => [
      lines.slice(Math.max(0, index - reach), index),
      lines.slice(index + 1, index + 1 + reach),
    ];
    const joined = (reach, middle) => [...around(reach)[0], ...middle, ...around(reach)[1]].join("\n");
    let reach = 1;
    while (text.split(joined(reach, [lines[index]])).length > 2) reach++;
    hunks.push({ before: joined(reach, [lines[index]]), after: joined(reach, kept) });
    lines.splice(index, 1, ...kept);
  }
  return { previous, content: lines.join("\n"), hunks };
}

/** The changes that drop a labelled requirement. There are none unless the session's recorded edits wrote it. */
export function changesThatDrop(clone, session, events, { kind, names: [name], verdict, line, unplantable }) {
  if (verdict !== "landed" || unplantable || !PLANTED_KINDS.has(kind)) return [];
  const edits = events.filter((event) => event.type === "edit" && event.outcome !== "refused");
  const shipped = (filter) =>
    git(clone, ["diff", "--name-only", "--no-renames", "-z", `--diff-filter=${filter}`, session.base, session.commit])
      .split("\0")
      .filter(Boolean);
  const editsOf = (path) => edits.filter((edit) => `/${edit.path}`.endsWith(`/${path}`));
  const file = (path) => ({
    path,
    recordedPath: editsOf(path).at(-1).path,
    previous: git(clone, ["cat-file", "blob", `${session.commit}:${path}`]),
  });
  if (kind === "create")
    return shipped("A")
      .filter((path) => `/${path}`.endsWith(`/${name}`) && editsOf(path).length > 0)
      .map(file);
  const pattern = patternOf(name);
  const changes = shipped("AM")
    .filter((path) => editsOf(path).length > 0)
    .map(file)
    .map((each) => ({
      ...each,
      ...withoutName(each.previous, addedLines(clone, session, each.path), pattern),
    }))
    .filter(({ hunks }) => hunks.length > 0);
  const wrote = ({ path }) => editsOf(path).some((edit) => edit.at.line > line && holds(written(edit), pattern));
  return changes.some(wrote) ? changes : [];
}

export function commitChanges(scratch, parent, changes) {
  git(scratch, ["read-tree", parent]);
  for (const { path, content } of changes) {
    const [mode] = git(scratch, ["ls-files", "--stage", "--", path]).split(" ");
    const blob = content !== undefined && git(scratch, ["hash-object", "-w", "--stdin"], content).trim();
    git(scratch, ["update-index", ...(blob ? ["--cacheinfo", `${mode},${blob},${path}`] : ["--force-remove", path])]);
  }
  // A mirror may lack its largest files.
  const tree = git(scratch, ["write-tree", "--missing-ok"]).trim();
  return git(scratch, [...IDENTITY, "commit-tree", tree, "-p", parent, "-m", "Tidy up"]).trim();
}
