import type { Entry } from "./entry.ts";
import type { Findings } from "./findings.ts";
import type { SealReport, Verification } from "./result.ts";

/** Looks for heads that are known from elsewhere. Of several, the latest counts. */
export class KnownHeads {
  readonly #missing: Set<string>;
  #foundAt: number | undefined;
  #lastSeq = 0;
  #firstAddition: Entry | undefined;
  #lastAdditionSeq = 0;

  constructor(heads: readonly string[]) {
    this.#missing = new Set(heads);
  }

  see(entry: Entry): void {
    this.#lastSeq = entry.seq;
    if (this.#missing.size && this.#missing.delete(entry.hash)) {
      this.#foundAt = entry.seq;
      this.#firstAddition = undefined;
    } else if (entry.kind !== "anchor") {
      this.#firstAddition ??= entry;
      this.#lastAdditionSeq = entry.seq;
    }
  }

  finish(
    findings: Findings,
    firstSeal: Entry | undefined,
    lastSeal: SealReport | undefined,
  ): Pick<Verification, "completeness" | "knownHeadSeq"> {
    for (const head of this.#missing) findings.add("head-missing", {}, `No event has the known head, ${head}.`);
    if (this.#missing.size) return { completeness: "lacks-head" };
    const seq = this.#foundAt;
    if (seq === undefined) return { completeness: "unknown" };
    // A head vouches for the key of the seals before it, and so for later turns under that key.
    const keyIsKnown = lastSeal?.trusted || (firstSeal && firstSeal.seq <= seq);
    if (this.#firstAddition && !(keyIsKnown && lastSeal?.seq === this.#lastAdditionSeq)) {
      findings.add(
        "past-known-head",
        this.#firstAddition,
        "The events from here on follow the known head, and no known key has sealed them all.",
      );
    }
    return { completeness: seq === this.#lastSeq ? "complete" : "continues", knownHeadSeq: seq };
  }
}
