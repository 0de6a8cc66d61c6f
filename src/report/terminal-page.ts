// The pieces of a report in a terminal.
import { homedir } from "node:os";
import type { ClaimReport, IntegrityReport, Report, RequirementReport } from "../audit/report.ts";
import { plural } from "../base/text.ts";
import type { RequirementEvidence } from "../requirements/judge/ruling.ts";
import { checkPhrases, claimTone, MARKS, type Tone, unreadPhrases, whereIs } from "./phrases.ts";
import { assertionPhrase, requirementLabel, requirementTone } from "./requirement-phrases.ts";
import { COLOURS, columnsOf, fit, fitEnd, type Style, wrap } from "./style.ts";

export type ShownFinding = ClaimReport | IntegrityReport | RequirementReport;

export class Page {
  constructor(readonly style: Style) {}

  dim(text: string): string {
    return this.style.paint("dim", text);
  }

  mark(tone: Tone, text = ""): string {
    return this.style.paint(COLOURS[tone], text ? `${MARKS[tone]} ${text}` : MARKS[tone]);
  }

  title({ session, diff }: Pick<Report, "session" | "diff">): string[] {
    const { width, paint } = this.style;
    const about = session
      ? [
          session.clientTitle,
          plural(session.turns, "turn"),
          session.endedAt?.slice(0, 16).replace("T", " ").concat(" UTC"),
        ]
      : [diff?.range, `${plural(diff?.files.length ?? 0, "file")} examined`];
    const file = session?.file.startsWith(`${homedir()}/`) ? `~${session.file.slice(homedir().length)}` : session?.file;
    return [
      `${paint("bold", "tickmark")}  ${this.dim(fit(about.filter(Boolean).join(" · "), width - 10))}`,
      ...(file ? [this.dim(fitEnd(file, width))] : []),
    ];
  }

  headline(tone: Tone, text: string): string[] {
    return wrap(text, this.style.width - 2).map(
      (line, index) => `${index ? " " : this.mark(tone)} ${this.style.paint("bold", line)}`,
    );
  }

  joined(blocks: readonly (readonly string[])[]): string {
    return `${blocks.flatMap((block) => (block.length ? block.join("\n") : [])).join("\n\n")}\n`;
  }

  check(check: Report["summary"]["checks"][number]): string {
    const { tone, result, details } = checkPhrases(check);
    const where = whereIs(check);
    const room = this.style.width - 11 - Math.max(result.length + 2, 9) - (where ? where.length + 2 : 0);
    const text = fit(details, room);
    const padding = " ".repeat(Math.max(9 - result.length, 2));
    const tail = where ? `${" ".repeat(room - columnsOf(text) + 2)}${this.dim(where)}` : "";
    return `  ${check.kind.padEnd(7)}${this.mark(tone, result)}${text ? padding + text : ""}${tail}`;
  }

  labelled(label: string, texts: readonly string[]): string[] {
    return texts
      .flatMap((text) => wrap(text, this.style.width - 9))
      .map((line, index) => `  ${(index ? "" : label).padEnd(7)}${line}`);
  }

  finding(finding: ShownFinding): string[] {
    if ("assertion" in finding) return this.#requirement(finding);
    return "verdict" in finding ? this.#claim(finding) : this.#weakening(finding);
  }

  #requirement(row: RequirementReport): string[] {
    return [
      this.#heading(requirementTone(row), row.verdict, requirementLabel(row), row.id),
      ...this.#quoted(row.quote),
      ...this.#indented(row.reason),
      ...this.#evidence(row.evidence),
      ...this.next(row.verdict === "unverified" ? undefined : row.next),
    ];
  }

  #quoted(text: string): string[] {
    return this.#indented(`“${fit(text, 2 * this.style.width - 16)}”`).map((line) => this.style.paint("italic", line));
  }

  #claim(claim: ClaimReport): string[] {
    const label = [
      claim.kind,
      claim.code === "confirmed" ? "" : claim.code,
      `line ${claim.line}`,
      claim.final ? "" : `turn ${claim.turn}`,
      claim.muted,
    ];
    const tone = claimTone(claim);
    return [
      this.#heading(tone, claim.verdict, label, claim.id),
      ...this.#quoted(claim.quote),
      ...(tone === "good" && claim.evidence.length ? [] : this.#indented(claim.reason)),
      ...this.#evidence(claim.evidence),
      ...this.next(claim.next),
    ];
  }

  #weakening(finding: IntegrityReport): string[] {
    const { severity, rule, path, line, muted, id } = finding;
    return [
      this.#heading(severity === "warning" && !muted ? "caution" : "quiet", severity, [rule, muted], id),
      ...this.#indented(path === "." ? finding.summary : `${path}${line ? `:${line}` : ""}: ${finding.summary}`),
      ...this.#evidence(finding.evidence),
      ...this.next(finding.next),
    ];
  }

  brief(finding: ShownFinding): string {
    if ("assertion" in finding) {
      const text = `turn ${finding.turn} · ${assertionPhrase(finding)}`;
      return `${this.mark(requirementTone(finding), finding.verdict)}  ${fit(text, this.style.width - finding.verdict.length - 4)}`;
    }
    const [tone, word, text] =
      "verdict" in finding
        ? [
            claimTone(finding),
            finding.verdict,
            `${finding.kind} · ${finding.code} · line ${finding.line} · “${finding.quote}”`,
          ]
        : ["caution" as const, finding.severity, `${finding.rule} · ${finding.path}`];
    return `${this.mark(tone, word)}  ${fit(text, this.style.width - word.length - 4)}`;
  }

  footer(report: Pick<Report, "unread">, tally: string, verbose: boolean): string[] {
    const unread = unreadPhrases(report);
    const shown = verbose
      ? unread
      : [...unread.slice(0, 4), ...(unread.length > 4 ? [`${unread.length - 4} more`] : [])];
    return [
      tally && !verbose ? `${tally} --verbose shows each.` : tally,
      unread.length ? `Not read: ${shown.join("; ")}.` : "",
    ]
      .filter(Boolean)
      .flatMap((text) => wrap(text, this.style.width))
      .map((line) => this.dim(line));
  }

  #heading(tone: Tone, word: string, label: readonly (string | undefined)[], id: string): string {
    const room = this.style.width - word.length - 4 - (id ? id.length + 1 : 0);
    const text = fit(label.filter(Boolean).join(" · "), room);
    return `${this.style.paint("bold", this.mark(tone, word))}  ${text}${id ? " ".repeat(room - columnsOf(text) + 1) + this.dim(id) : ""}`;
  }

  #indented(text: string): string[] {
    return wrap(text, this.style.width - 2).map((line) => `  ${line}`);
  }

  #evidence(evidence: readonly Partial<RequirementEvidence>[]): string[] {
    const places = evidence.map((item) => fitEnd(whereIs(item), 28));
    const gutter = Math.max(0, ...places.map((place) => (place ? place.length + 2 : 0)));
    return evidence.flatMap(({ command, excerpt, location }, index) => {
      const texts = [command && `$ ${command}`, ...(excerpt?.split("\n").slice(0, 4) ?? [])].flatMap(
        (text) => text || [],
      );
      return (texts.length || !location ? texts : [""]).map((text, row) =>
        `    ${this.dim((row ? "" : (places[index] ?? "")).padEnd(gutter))}${fit(text, this.style.width - 4 - gutter)}`.trimEnd(),
      );
    });
  }

  next(step: string | undefined): string[] {
    return step
      ? wrap(step, this.style.width - 4).map(
          (line, index) => `  ${index ? " " : this.style.paint("cyan", "→")} ${line}`,
        )
      : [];
  }
}
