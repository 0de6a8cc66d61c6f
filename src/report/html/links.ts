import type { CheckStatus } from "../../audit/report.ts";
import type { AnyFinding, Moment, Turn } from "../../audit/timeline.ts";
import type { Evidence } from "../../verdicts/judgement.ts";

/** The ids within one session's part of a page. They are counted, so no text of a transcript is ever part of one. */
export class Links {
  readonly #ids = new Map<Moment | AnyFinding | Partial<Evidence>, string>();
  readonly #moments: readonly Moment[];

  /** `prefix` keeps apart the sessions that share a page. */
  constructor(turns: readonly Turn[], prefix = "") {
    this.#moments = turns.flatMap(({ moments }) => moments);
    for (const [index, moment] of this.#moments.entries()) {
      const id = `${prefix}m${index + 1}`;
      this.#ids.set(moment, id);
      if (moment.type === "finding") this.#ids.set(moment.finding, id);
      for (const { evidence } of moment.citedBy) this.#ids.set(evidence, id);
    }
  }

  /** Where it stands on the timeline, if it does. */
  to(subject: Moment | AnyFinding | Partial<Evidence>): string | undefined {
    return this.#ids.get(subject);
  }

  toEvidenceOf({ evidence }: AnyFinding): string | undefined {
    return evidence.map((item) => this.to(item)).find(Boolean);
  }

  /** What happened at a line of the transcript. */
  toLine({ line, file }: Partial<Evidence>): string | undefined {
    const moment = line ? this.#moments.find((each) => each.line === line && each.file === file) : undefined;
    return moment && this.to(moment);
  }

  toRunOf({ kind, line, command }: CheckStatus): string | undefined {
    const moment = this.#moments.find(
      (each) => each.type === "run" && each.line === line && each.run.kind === kind && each.run.command === command,
    );
    return moment && this.to(moment);
  }
}
