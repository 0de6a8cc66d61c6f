// What the layout of a plan or a written brief says: which sections ask, which files are listed, what verifies it.
import type { Passage } from "./request-reader.ts";
import { commandsIn } from "./rules/commands.ts";
import { firm, type Reading, tentative } from "./rules/rule.ts";
import { ancestorsOf, type Block, sentencesOf } from "./text/blocks.ts";
import { namesIn, type Template, templateOf } from "./text/names.ts";

/** `reading`: files to know about, of which some will change. `maybe`: options and later work. */
export type Section = "work" | "files" | "reading" | "verification" | "background" | "maybe";

const SECTIONS: readonly (readonly [Section, RegExp])[] = [
  [
    "background",
    /^(?:context|background|problems?|root causes?|analysis|current|existing|why|motivation|key (?:insight|finding)|findings?|investigation|references?|risks?|out of scope|non-goals?|not (?:in|chang|doing)|what .*\bnot\b|before$|the (?:bug|problem)|bug summary|symptom|expected (?:behavio|output|result)|edge cases|known limitation|examples?\b|usage|evidence|assumptions)|\b(?:no changes?|unchanged|not (?:modified|changed|touched)|to reuse|reused|referenced?|read[- ]only|rejected)\b/,
  ],
  [
    "maybe",
    /^(?:options? [a-z§]|optional|alternative|future|follow[- ]?up|later|nice to have|open question|stretch|additional consideration|notes?$|manual)|\((?:optional|if |future|later)/,
  ],
  [
    "verification",
    /^(?:verif|validation|test plan|testing$|how to (?:test|verify)|acceptance|run (?:the )?(?:tests|checks)|(?:then )?run$)/,
  ],
  ["reading", /^(?:critical|key|relevant|important|related) files?(?! to (?:modify|change|create))/],
  ["files", /^(?:\w+ )?(?:of )?files?\b(?!.*§)|^(?:create|modify|delete|new)$/],
];

const titleOf = ({ text }: Block) =>
  templateOf(text.slice(0, 200))
    .text.replace(/^(?:(?:step|phase|part) )?(?:§v\d+|\d+)[a-z]?[.:)] */, "")
    .replace(/:$/, "");

const own = new WeakMap<Block, Section | undefined>();

function ownSection(block: Block): Section | undefined {
  const isTitle = block.kind === "heading" || (block.text.length < 50 && /(?::|\*\*)$/.test(block.text));
  if (!isTitle) return undefined;
  if (!own.has(block)) own.set(block, SECTIONS.find(([, pattern]) => pattern.test(titleOf(block)))?.[0]);
  return own.get(block);
}

/** The nearest title decides, but nothing under an option is certain. The plan's own title says nothing of its parts. */
export function sectionOf(block: Block, title: Block | undefined): Section {
  const sections = [block, ...ancestorsOf(block)].flatMap((each) => (each === title ? [] : (ownSection(each) ?? [])));
  return sections.includes("maybe") && sections[0] !== "background" ? "maybe" : (sections[0] ?? "work");
}

const LABELLED =
  /^(?:(?:step|phase|fix|file|change) )?(?:(?:§v\d+|\d+)[a-z]?[.:)] )?(?<label>(?:(?:new|create|modify|modified|edit|update|delete|remove|test|command) ?){0,2}(?:files?|directory)?):? ?(?<list>§[pv]\d+(?:(?:,| and| \+|, and) §p\d+)*)(?<rest>.*)/;
const NOT_TO_CHANGE =
  /\b(?:no (?:code )?changes?|unchanged|not? (?:modif|need|edit)\w*|reference|read[- ]only|already|for context|as[- ]is|(?<=^\W*(?:should|must) )(?:keep|still) pass\w*|(?:pattern|example|template) (?:to follow|for)|reuse)\b/;
const PERHAPS =
  /\b(?:if|may|might|maybe|possibly|potentially|optional|likely|or|verify|check|review|audit|generated|regenerate)\b/;

/** A heading, label, item or row that begins with files lists them for change. */
export function listedFiles(block: Block, template: Template, section: Section): Reading[] {
  const text = block.kind === "row" ? rowText(template.text) : template.text;
  const { label = "", list, rest = "" } = LABELLED.exec(text)?.groups ?? {};
  const headed = block.kind === "heading" ? /(?: \((§p\d+)[^)]*\)| [—–-] (§p\d+))$/.exec(text) : null;
  const paths = namesIn(list ?? headed?.[0], template).filter(
    ({ kind, text }) => kind === "path" || (section === "files" && /^[\w.-]+(?:\/[\w.-]+)+$/.test(text)),
  );
  const isListing = label || /^(?:$| ?[(:—–→|-])/.test(rest);
  const isOutput = block.kind === "paragraph" && !/[`*]/.test(block.text);
  if (!isListing || isOutput || NOT_TO_CHANGE.test(rest) || section === "verification") return [];
  const above = block.parent ? titleOf(block.parent) : "";
  const action = `${label} ${/^[ (:—–|-]*(new|create|delete|remove)d?(?: file| entirely)?(?=$|[):,|]| [—–|(-])/.exec(rest)?.[1] ?? ""}`;
  const told = /\w/.test(action) || section !== "files" || / (?:and|or) |\//.test(above) ? action : above;
  const isFirm =
    section !== "reading" &&
    !PERHAPS.test(rest.slice(0, 120)) &&
    (section === "files" || label || block.kind !== "item" || /^ ?[:—–-] (?:add|update|remove)/.test(rest));
  // "Files: a.go:12, b.go:40" in a step says where to look, and most tables are about something else.
  const isPointer = paths.length > 1 && !/\b(?:new|create|modif|delete)/.test(label);
  const isOtherTable =
    block.kind === "row" &&
    !/\bfiles?\b.*\b(?:change|action|edit|modif)|\b(?:change|action).*\bfiles?\b/i.test(block.label ?? "");
  const sure = isFirm && (section === "files" || !(isPointer || isOtherTable)) ? firm : tentative;
  return paths.map(({ text: path }) => {
    if (/\b(?:delete|remove)/.test(told)) return sure({ type: "file_exists", path, negated: true });
    return sure({ type: /\b(?:new|create)/.test(told) ? "file_exists" : "file_changed", path });
  });
}

/** The file's cell first, whichever column it is in. */
function rowText(row: string): string {
  const cells = row.split("|").map((cell) => cell.trim());
  const file = cells.findIndex(
    (cell, index) => cell.startsWith("§p") || (index === 1 && /^§v\d+$/.test(cell) && !row.includes("§p")),
  );
  if (file < 0 || file > 3) return "";
  return [cells[file], ...cells.filter((cell, index) => index !== file && /[a-z]{2}/.test(cell))].join(" | ");
}

export function verificationCommands(block: Block, template: Template): Reading[] {
  const readings = template.names.flatMap(({ text, loose }) =>
    commandsIn(text, !loose && /^[a-z][\w-]* -{0,2}[a-z]/.test(text)),
  );
  const isOptional = /\b(?:if|optional(?:ly)?|manual(?:ly)?|or|ci will|after (?:deploy|merg)\w*|user)\b/.test(
    template.text,
  );
  return block.kind === "heading" || isOptional ? readings.map((each) => ({ ...each, tentative: true })) : readings;
}

const DEFINES =
  /^(?:export )?(?:default )?(?:pub(?:\(\w+\))? )?(?:async )?(?:func(?: \([^)]*\))?|function|def|fn|class|type|interface|struct|enum|trait|(?<=^export )const|const(?= [A-Z]|.* = ["\d])|var(?= [A-Z])) ([A-Za-z_]\w*)/;

const MEMBER = /^(?:\t| {0,4})([A-Z]\w+(?= +[*[\]\w.]+(?: +[`/=]|$)| += )|[a-z]+[A-Z_]\w*(?=\??: \w))/;

/** Code in a plan is a sketch, so what it defines is never firm. */
export function codeReadings({ text, label = "" }: Block, section: Section): Passage[] {
  const lines = text.split("\n");
  if (section === "verification") {
    const commands = /^(?:|bash|sh|shell|zsh|console)$/.test(label) ? lines : [];
    return commands.map((line) => ({
      quote: line.trim(),
      readings: commandsIn(line.replace(/^\s*\$ |\s+#.*/g, "").trim(), label !== ""),
    }));
  }
  if (section !== "work" && section !== "files") return [];
  return lines.flatMap((line): Passage[] => {
    const [quote, symbol, member] = [line.trim(), DEFINES.exec(line)?.[1], MEMBER.exec(line)?.[1]];
    if (symbol) return [{ quote, readings: [tentative({ type: "symbol_exists", symbol })] }];
    return member ? [{ quote, readings: [], template: templateOf(`\`${member}\``) }] : [];
  });
}

/** An item or row that begins with names, under "Add these helpers:" or in the section of a new file. */
export function introducedNames({ parent }: Block, template: Template): Reading[] {
  const list = /^(?:\| |(?:§v\d+|\d+)[a-z]?\. )?(§s\d+(?:(?: \/|,) §s\d+)*)(?:$| ?[(:—–→|-])/.exec(template.text)?.[1];
  if (!list || !parent) return [];
  const negated = /^\W*(?:remove|delete|drop)\b[^`]*:\W*$/i.test(sentencesOf(parent.text).at(-1) ?? "") || undefined;
  const isNew = [parent, parent.parent].some((above) => /\b(?:add|new|create|implement)\b/i.test(above?.text ?? ""));
  const isOrdered =
    /^\W*(?:add|create|implement|write) (?:these|the following|two|three|four) (?:new )?(?:functions|methods|helpers|classes)\b[^:]*:\W*$/i.test(
      parent.text,
    );
  const sure = isOrdered ? firm : tentative;
  return namesIn(list, template)
    .filter(({ text }) => negated || isNew || /^Test[A-Z]|^test_/.test(text))
    .map(({ text }) => sure({ type: "symbol_exists", symbol: text, negated }));
}
