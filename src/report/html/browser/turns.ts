// The events, turn by turn. Only line numbers are kept, and a line is read again when it is shown.
import { asObject, type JsonObject } from "../../../base/json.ts";
import { plural } from "../../../base/text.ts";
import { readLine } from "../../../receipts/format/line.ts";
import type { ReceiptFinding } from "../../../receipts/verify/result.ts";
import { html } from "../markup.ts";
import { badge, fold, section } from "../parts.ts";
import { elementOf, find, nodesOf, type Pager, paged } from "./dom.ts";
import { eventPhrases, timePhrase } from "./event-phrases.ts";

const TURNS_PER_PAGE = 50;
const EVENTS_PER_PAGE = 200;
const ALL_UNFOLDED = 60;
const MAX_SHOWN_CHARACTERS = 20_000;
const NEWLINE = 10;

interface Turn {
  lines: number[];
  firstSeq: number;
  started: unknown;
  claims: number;
  errors: number;
  /** Present once a seal has ended it. */
  seal?: { turn: unknown };
}

/** Collects the events whose hashes hold. A seal ends a turn, and the anchors after it go with it. */
export class Turns {
  readonly all: Turn[] = [];
  events = 0;

  see({ kind, ts, data }: JsonObject, line: number): void {
    let turn = this.all.at(-1);
    if (!turn || (turn.seal && kind !== "anchor")) {
      turn = { lines: [], firstSeq: this.events, started: ts, claims: 0, errors: 0 };
      this.all.push(turn);
    }
    this.events++;
    turn.lines.push(line);
    if (kind === "claim") turn.claims++;
    if (kind === "error") turn.errors++;
    if (kind === "seal") turn.seal = { turn: asObject(data).turn };
  }
}

function lineReader(bytes: Uint8Array): (line: number) => string {
  const starts = [0];
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) starts.push(at + 1);
  const decoder = new TextDecoder();
  return (line) => decoder.decode(bytes.subarray(starts[line - 1], starts[line])).trim();
}

function eventRow(text: string, line: number, seq: number, findings: readonly ReceiptFinding[]): HTMLElement {
  const read = readLine(text);
  const event = "event" in read ? read.event : {};
  const phrases = eventPhrases(event);
  const own = [...new Set(findings.filter((finding) => finding.line === line).map(({ code }) => code))];
  const tone = own.length ? "bad" : phrases.tone;
  const cut = text.length - MAX_SHOWN_CHARACTERS;
  return elementOf(html`<li class="moment ${tone} ${event.kind === "claim" && "claim"}">
    <span class="place"><span class="unit">event </span>${seq}</span>
    <div><details>
      <summary class="row">
        <b>${phrases.word}</b>${phrases.text && html`<span>${phrases.text}</span>`}<span class="place">${phrases.aside}</span>
        ${own.map((code) => badge("bad", code))}
      </summary>
      <p class="place">line ${line} · ${timePhrase(event.ts)}</p>
      <samp>${text.slice(0, MAX_SHOWN_CHARACTERS)}${cut > 0 && `… and ${plural(cut, "more character")}`}</samp>
    </details></div>
  </li>`);
}

function turnTitle({ seal }: Turn, index: number): string {
  if (!seal) return index ? "After the last seal" : "Events without a seal";
  return `Turn ${typeof seal.turn === "number" ? seal.turn : index + 1}`;
}

/** Fills `holder`, and returns a function that brings the event on a line into view. */
export function showTurns(
  holder: HTMLElement,
  bytes: Uint8Array,
  { all, events }: Turns,
  findings: readonly ReceiptFinding[],
  title: string,
): (line: number) => void {
  holder.replaceChildren(nodesOf(section(title, events ? [html`<div class="stack turns"></div>`] : [])));
  if (!events) return () => {};
  const textAt = lineReader(bytes);
  const unfolders = new WeakMap<HTMLElement, () => Pager>();
  const turnCard = (turn: Turn, index: number): HTMLElement => {
    const { lines, firstSeq, claims, errors, started } = turn;
    const found = findings.filter(({ line = 0 }) => line >= (lines[0] ?? 0) && line <= (lines.at(-1) ?? 0)).length;
    const facts = [plural(lines.length, "event"), claims && plural(claims, "claim"), errors && plural(errors, "error")];
    const card = elementOf(
      fold(
        html`<span class="row"><b>${turnTitle(turn, index)}</b><span class="place">${facts.filter(Boolean).join(" · ")}</span>
          ${found > 0 && badge("bad", plural(found, "finding"))}<span class="place end">${timePhrase(started)}</span></span>`,
        html`<ol class="moments"></ol>`,
      ),
    );
    const row = (line: number, at: number) => eventRow(textAt(line), line, firstSeq + at, findings);
    let pager: Pager | undefined;
    const fill = () => {
      pager ??= paged(find(HTMLElement, "ol", card), lines, EVENTS_PER_PAGE, "events", row);
      return pager;
    };
    const unfold = () => {
      card.toggleAttribute("open", true);
      return fill();
    };
    card.addEventListener("toggle", fill);
    unfolders.set(card, unfold);
    if (events <= ALL_UNFOLDED || all.length === 1) unfold();
    return card;
  };
  const cards = paged(find(HTMLElement, ".turns", holder), all, TURNS_PER_PAGE, "turns", turnCard);
  return (line) => {
    const index = all.findLastIndex(({ lines: [first = 0] }) => first <= line);
    const card = cards.reach(index);
    const unfold = card && unfolders.get(card);
    const row = unfold?.().reach(all[index]?.lines.indexOf(line) ?? 0);
    if (!row) return;
    holder.querySelector(".aimed")?.classList.remove("aimed");
    row.classList.add("aimed");
    row.querySelector("details")?.toggleAttribute("open", true);
    row.scrollIntoView({ block: "center" });
    row.querySelector("summary")?.focus({ preventScroll: true });
  };
}
