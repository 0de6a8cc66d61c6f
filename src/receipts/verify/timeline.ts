import { asList, asString } from "../../base/json.ts";
import { clipped, listed } from "../../base/text.ts";
import type { Header } from "../format/events.ts";
import { type Entry, HOUR, MAX_GAP } from "./entry.ts";
import type { Findings } from "./findings.ts";

const hours = (span: number): string => `${Math.ceil((span / HOUR) * 10) / 10} hours`;

/** Checks the order of times, the gaps between them, and that work is reconciled. */
export class Timeline {
  readonly #findings: Findings;
  /** A session has no heartbeat, and may wait all night for a permission. Its gaps mean nothing. */
  readonly #watchesGaps: boolean;
  #last: Entry | undefined;
  #resting = false;
  #worked = false;
  #firstUnreconciled: Entry | undefined;
  #reconciledAt: number | undefined;

  constructor(findings: Findings, header: Header | undefined) {
    this.#findings = findings;
    this.#watchesGaps = !header || header.recording === "direct";
  }

  see(entry: Entry): void {
    const { kind } = entry;
    const gap = (entry.ts ?? Number.NaN) - (this.#last?.ts ?? Number.NaN);
    if (gap < 0)
      this.#findings.add("time-backwards", entry, `This event is dated ${-gap} ms before the one that it follows.`);
    if (gap > MAX_GAP && this.#watchesGaps && !this.#resting) {
      this.#findings.add("silence", entry, `Nothing was recorded in the ${hours(gap)} before this event.`);
    }
    this.#last = entry;
    if (kind !== "anchor") this.#resting = kind === "seal";
    if (kind === "claim" || kind === "external_action" || kind === "verified") {
      this.#worked = true;
      this.#firstUnreconciled ??= entry;
    } else if (kind === "reconciliation") this.#reconcile(entry);
  }

  finish(): void {
    const age = (this.#last?.ts ?? Number.NaN) - (this.#reconciledAt ?? Number.NaN);
    if (this.#firstUnreconciled) {
      this.#findings.add(
        "unreconciled-work",
        this.#firstUnreconciled,
        "No reconciliation covers the work from here on.",
      );
    } else if (this.#last && this.#worked && age > MAX_GAP) {
      this.#findings.add(
        "late-reconciliation",
        this.#last,
        `The chain ends ${hours(age)} after its last reconciliation.`,
      );
    }
  }

  #reconcile(entry: Entry): void {
    const { unmatched, unit, silent_edits } = entry.data;
    const wait = (entry.ts ?? Number.NaN) - (this.#firstUnreconciled?.ts ?? Number.NaN);
    if (wait > MAX_GAP && this.#watchesGaps) {
      this.#findings.add("late-reconciliation", entry, `Work waited ${hours(wait)} for this reconciliation.`);
    }
    this.#firstUnreconciled = undefined;
    this.#reconciledAt = entry.ts;
    const silent = asList(silent_edits).map((path) => clipped(asString(path) ?? "?", 200));
    if (silent.length) this.#findings.add("silent-edit", entry, `Changed without a claim: ${listed(silent, 5)}.`);
    if (typeof unmatched === "number" && unmatched > silent.length) {
      const summary = `Unmatched ${clipped(asString(unit) ?? "items", 40)} in this reconciliation: ${unmatched}.`;
      this.#findings.add("unmatched-reconciliation", entry, summary);
    }
  }
}
