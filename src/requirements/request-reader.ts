// Reads one request, block by block, into passages and what each asks for.
import { isFramed } from "./framing.ts";
import { codeReadings, introducedNames, listedFiles, type Section, sectionOf, verificationCommands } from "./plans.ts";
import type { Request } from "./requirement.ts";
import { readPhrase } from "./rules/index.ts";
import type { Reading } from "./rules/rule.ts";
import { ancestorsOf, type Block, blocksOf, sentencesOf } from "./text/blocks.ts";
import { clausesOf } from "./text/clauses.ts";
import { type Name, type Template, templateOf } from "./text/names.ts";

const UNVERIFIABLE: Reading = { assertion: { type: "unverifiable" } };

export interface Passage {
  quote: string;
  readings: Reading[];
  /** Absent where names cannot imply a request, as in the steps of a verification. */
  template?: Template;
  asks?: boolean;
}

/** What "it" stands for. It is carried from one request to the next. */
export interface Topic {
  name?: Name;
}

const softened = (reading: Reading): Reading => (reading === UNVERIFIABLE ? reading : { ...reading, tentative: true });

export class RequestReader {
  readonly #blocks: Block[];
  readonly #isPlan: boolean;
  readonly #title: Block | undefined;
  /** A typed prompt that has headings is read as a plan is. */
  readonly #isDocument: boolean;
  /** The one file that a block is about. */
  readonly #files = new Map<Block, string>();

  constructor(
    { text, plan = false }: Request,
    private readonly topic: Topic,
  ) {
    this.#isPlan = plan;
    this.#blocks = blocksOf(text, plan);
    const [first, ...others] = this.#blocks.filter(({ kind }) => kind === "heading");
    const holdsAll = others.length > 0 && others.every(({ parent }) => parent);
    this.#title = first && holdsAll && !/^option/i.test(first.text) ? first : undefined;
    this.#isDocument = plan || first !== undefined;
  }

  passages(): Passage[] {
    return this.#blocks.flatMap((block, index) => {
      const section = sectionOf(block, this.#title);
      if (this.#isDocument && block.kind !== "paragraph") this.topic.name = undefined;
      // "Out of scope" is where a plan says what not to touch.
      const forbids = block.kind !== "code" && /^\W*(?:do not|don't|never|no new)\b/i.test(block.text);
      if (section === "background" && !forbids) return [];
      const passages = block.kind === "code" ? this.#code(block, section) : this.#prose(block, section);
      const isSupposed = isFramed(block, this.#blocks[index - 1]);
      const isLoose = section === "maybe" || isSupposed || block === this.#title;
      return isLoose ? passages.map((passage) => ({ ...passage, readings: passage.readings.map(softened) })) : passages;
    });
  }

  #code(block: Block, section: Section): Passage[] {
    const isOld = /\b(?:before|current(?:ly)?|existing|from|old)\W*$/i.test(block.parent?.text ?? "");
    return (this.#isPlan && !isOld) || section === "verification" ? codeReadings(block, section) : [];
  }

  #prose(block: Block, section: Section): Passage[] {
    const sentences = block.kind === "row" || block.kind === "heading" ? [block.text] : sentencesOf(block.text);
    return sentences.map((quote, index) => {
      const template = templateOf(quote);
      const verifies = section === "verification";
      const commands = verifies ? verificationCommands(block, template) : [];
      if (commands.length) return { quote, readings: commands };
      const listed = index === 0 ? this.#listed(block, template, section) : [];
      const { readings: stated, asks } = this.#stated(block, template);
      // Steps for trying the program out create and delete things that are no part of the work.
      const kept = verifies ? stated.filter(({ assertion }) => assertion.type === "test_references") : stated;
      const introduced = index === 0 && !stated.length && section === "work" ? introducedNames(block, template) : [];
      const readings = [...listed, ...kept, ...introduced];
      const isOpen = !readings.length && (asks || (verifies && block.kind === "item")) && this.#isStep(block, index);
      return { quote, readings: isOpen ? [UNVERIFIABLE] : readings, template: verifies ? undefined : template, asks };
    });
  }

  /** Of a plan's many sentences, only its steps are listed when no rule can read them. */
  #isStep(block: Block, sentence: number): boolean {
    if (!this.#isPlan) return true;
    return block.kind === "heading" ? block !== this.#title : sentence === 0 && block.parent?.kind === "heading";
  }

  #listed(block: Block, template: Template, section: Section): Reading[] {
    const isWorkList = section === "files" && /\bto [a-z]+\W*$/i.test(block.parent?.text ?? "");
    const listed = this.#isDocument || isWorkList ? listedFiles(block, template, section) : [];
    if (!listed.length) return listed;
    const only = listed.length === 1 ? listed[0]?.assertion : undefined;
    if (only && "path" in only && only.path) this.#files.set(block, only.path);
    const detail = this.#blocks[this.#blocks.indexOf(block) + 1];
    const mayStay =
      detail?.parent === block &&
      /^\W*(?:keep|leave|no (?:\w+ )?changes?|nothing|verify|check|review|confirm|optional|if)\b/i.test(detail.text);
    return mayStay ? listed.map(softened) : listed;
  }

  #stated(block: Block, { text, names }: Template): { readings: Reading[]; asks: boolean } {
    const file = [block, ...ancestorsOf(block)].map((each) => this.#files.get(each)).find(Boolean);
    const clauses = clausesOf(text.replaceAll(" | ", "; ").replace(/ \|$/, ""));
    const readings = clauses.flatMap((clause) => {
      const read = readPhrase({ text: clause.text, names, topic: this.topic.name, file });
      for (const { assertion } of read) {
        const subject = assertion.negated || !("symbol" in assertion) ? undefined : assertion.symbol;
        this.topic.name =
          names.find((name) => name.text === subject || subject?.endsWith(`.${name.text}`)) ?? this.topic.name;
      }
      if (clause.hedged) return read.map(softened);
      // The files that a plan's steps speak of in passing are often those that the program is to write.
      const inPassing = ({ assertion }: Reading) =>
        this.#isPlan &&
        block.kind !== "heading" &&
        /^file_(?:changed|exists)$/.test(assertion.type) &&
        (file !== undefined ||
          block.parent?.kind !== "heading" ||
          /^\W*(?:write|append|rewrite|patch)/.test(clause.text));
      return read.map((each) => (inPassing(each) ? softened(each) : each));
    });
    return { readings, asks: clauses.some((clause) => clause.asks) };
  }
}
