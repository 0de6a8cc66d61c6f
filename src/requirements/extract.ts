// Requests in, requirements out, by rules alone.
import { codeReadings, listedFiles, type Section, sectionOf, verificationCommands } from "./plans.ts";
import type { Request, Requirement } from "./requirement.ts";
import { readPhrase } from "./rules/index.ts";
import { type Reading, tentative } from "./rules/rule.ts";
import { ancestorsOf, type Block, blocksOf, sentencesOf } from "./text/blocks.ts";
import { clausesOf } from "./text/clauses.ts";
import { type Name, templateOf } from "./text/names.ts";
import { followAcrossTurns } from "./withdrawals.ts";

/** One request gives at most this many rows. */
const MAX_ROWS = 400;
const UNVERIFIABLE: Reading = { assertion: { type: "unverifiable" } };
/** The person passes on someone else's advice, and has not said that they agree. */
const RELAYED =
  /\b(?:feedback|review(?:er)? comments?|suggestions?|(?:High|Medium|Low) Severity|what do you think|thoughts\?|wdyt|is (?:this|that|it) valid)/i;

interface Passage {
  quote: string;
  readings: Reading[];
}

/** `ticked` are the to-dos that the agent marked as done. Those that no rule can read are its own affair. */
export function extractRequirements(requests: readonly Request[], ticked: readonly Request[] = []): Requirement[] {
  const context: Context = {};
  const asked = requests.flatMap((request) => {
    const inherited = context.topic;
    const rows = rowsOf(request, request.plan ? "plan" : "prompt", context);
    // "It" reaches back one request, and no further.
    if (context.topic === inherited || request.plan) context.topic = undefined;
    return rows;
  });
  const todos = ticked
    .flatMap((todo) => rowsOf(todo, "todo", {}))
    .filter(({ assertion, tentative }) => assertion.type !== "unverifiable" && !tentative);
  return followAcrossTurns(
    [...asked, ...todos].sort((a, b) => a.line - b.line),
    requests,
  );
}

interface Context {
  topic?: Name;
}

function rowsOf(request: Request, source: Requirement["source"], context: Context): Requirement[] {
  const { turn, line, text, plan = false } = request;
  const blocks = blocksOf(text, plan);
  const relayed = !plan && RELAYED.test(text.slice(0, 400) + text.slice(-200));
  const reader = new RequestReader(blocks, plan, context);
  const rows = new Map<string, Requirement>();
  for (const { quote, readings } of blocks.flatMap((block) => reader.passagesOf(block))) {
    for (const reading of readings) {
      const row: Requirement = { quote, turn, line, source, ...reading };
      if (relayed && row.assertion.type !== "unverifiable") row.tentative = true;
      const key = keyOf(row);
      const known = rows.get(key);
      if (known ? isBetter(row, known) : rows.size < MAX_ROWS) rows.set(key, row);
    }
  }
  const all = [...rows.values()];
  return all.filter((row) => !all.some((other) => saysMore(other, row)));
}

/** `State.label` says more than `label`, and `cmd/main.go` more than `main.go`. */
function saysMore(one: Requirement, other: Requirement): boolean {
  const [a, b] = [one.assertion, other.assertion];
  if (one === other || a.negated !== b.negated || (one.tentative && !other.tentative)) return false;
  if (a.type === "symbol_exists" && b.type === "symbol_exists") return a.symbol.endsWith(`.${b.symbol}`);
  return (
    (a.type === "file_exists" || a.type === "file_changed") &&
    (b.type === a.type || b.type === "file_changed") &&
    a.path.endsWith(`/${b.path}`)
  );
}

/** A plan names the same thing in its summary, its steps and its file list, at different lengths. */
function keyOf({ assertion, quote }: Requirement): string {
  const { type, negated = false } = assertion;
  if (type === "unverifiable") return quote;
  if (type === "symbol_exists") return `${type} ${negated} ${assertion.symbol}`;
  return type === "file_exists" || type === "file_changed"
    ? `file ${negated} ${assertion.path}`
    : JSON.stringify(assertion);
}

function isBetter(row: Requirement, known: Requirement): boolean {
  if (Boolean(row.tentative) !== Boolean(known.tentative)) return !row.tentative;
  return row.assertion.type === "file_exists" && known.assertion.type === "file_changed";
}

class RequestReader {
  readonly #title: Block | undefined;
  /** A typed prompt that has headings is read as a plan is. */
  readonly #isDocument: boolean;
  readonly #files = new Map<Block, string>();

  constructor(
    blocks: readonly Block[],
    private readonly isPlan: boolean,
    private readonly context: Context,
  ) {
    const headings = blocks.filter(({ kind }) => kind === "heading");
    const [first, second] = headings;
    const isTitle = first && !/^option/i.test(first.text);
    this.#title =
      isTitle && second?.parent === first && headings.every((each) => each === first || each.parent)
        ? first
        : undefined;
    this.#isDocument = isPlan || headings.length > 0;
  }

  passagesOf(block: Block): Passage[] {
    const section = sectionOf(block, this.#title);
    if (this.#isDocument && block.kind !== "paragraph") this.context.topic = undefined;
    if (section === "background" && !this.#forbids(block)) return [];
    const passages = block.kind === "code" ? this.#code(block, section) : this.#prose(block, section);
    if (section !== "maybe" && block !== this.#title) return passages;
    return passages.map(({ quote, readings }) => ({
      quote,
      readings: readings.map((each) => (each === UNVERIFIABLE ? each : { ...each, tentative: true })),
    }));
  }

  /** "Out of scope" is where a plan says what not to touch. */
  #forbids({ kind, text }: Block): boolean {
    return kind !== "code" && /^\W*(?:do not|don't|never|no new)\b/i.test(text);
  }

  #code(block: Block, section: Section): Passage[] {
    const isOld = /\b(?:before|current(?:ly)?|existing|from|old)\W*$/i.test(block.parent?.text ?? "");
    return (this.isPlan && !isOld) || section === "verification" ? codeReadings(block, section) : [];
  }

  #prose(block: Block, section: Section): Passage[] {
    const sentences = block.kind === "row" || block.kind === "heading" ? [block.text] : sentencesOf(block.text);
    return sentences.map((quote, index) => {
      const template = templateOf(quote);
      if (section === "verification") {
        const commands = verificationCommands(block, template);
        if (commands.length) return { quote, readings: commands };
      }
      const listed =
        index === 0 && (this.#isDocument || (section === "files" && /\bto [a-z]+\W*$/i.test(block.parent?.text ?? "")))
          ? listedFiles(block, template, section)
          : [];
      const [only] = listed.map(({ assertion }) => ("path" in assertion ? assertion.path : undefined));
      if (only && listed.length === 1) this.#files.set(block, only);
      const file = [block, ...ancestorsOf(block)].map((each) => this.#files.get(each)).find(Boolean);
      const clauses = clausesOf(template.text.replaceAll(" | ", "; ").replace(/ \|$/, ""));
      const read = clauses.flatMap(({ text, hedged }) => {
        const readings = readPhrase({ text, names: template.names, topic: this.context.topic, file });
        this.#noteTopic(readings, template.names);
        return hedged ? readings.map((each) => ({ ...each, tentative: true })) : readings;
      });
      // Steps for trying the program out create and delete things that are no part of the work.
      const kept =
        section === "verification" ? read.filter(({ assertion }) => assertion.type === "test_references") : read;
      const readings = [
        ...listed,
        ...kept,
        ...(index === 0 && !read.length && section === "work"
          ? this.#introduced(block, template.text, template.names)
          : []),
      ];
      const isStep =
        !this.isPlan ||
        (block.kind === "heading" && block !== this.#title) ||
        (index === 0 && block.parent?.kind === "heading");
      const asks = clauses.some((clause) => clause.asks) || (section === "verification" && block.kind === "item");
      return { quote, readings: readings.length || !isStep || !asks ? readings : [UNVERIFIABLE] };
    });
  }

  /** An item that is just a name, under "Add these helpers:" or in the section of a new file. */
  #introduced(block: Block, text: string, names: readonly Name[]): Reading[] {
    const [name] = names;
    if (name?.kind !== "symbol" || !/^(?:(?:§v\d+|\d+)[a-z]?\. )?§\w\d+(?:$| ?[(:—–→-])/.test(text) || !block.parent)
      return [];
    const leadIn = sentencesOf(block.parent.text).at(-1) ?? "";
    if (/^\W*(?:remove|delete|drop)\b[^`]*:\W*$/i.test(leadIn))
      return [tentative({ type: "symbol_exists", symbol: name.text, negated: true })];
    const isNew = ancestorsOf(block)
      .slice(0, 2)
      .some((above) => /\b(?:add|new|create|implement)\b/i.test(above.text));
    return isNew || /^Test[A-Z]|^test_/.test(name.text)
      ? [tentative({ type: "symbol_exists", symbol: name.text })]
      : [];
  }

  #noteTopic(readings: readonly Reading[], names: readonly Name[]): void {
    for (const { assertion } of readings) {
      const subject = assertion.negated || !("symbol" in assertion) ? undefined : assertion.symbol;
      this.context.topic = names.find(({ text }) => text === subject) ?? this.context.topic;
    }
  }
}
