import { homedir } from "node:os";
import {
  type ClaimReport,
  claimAlarms,
  type Explanation,
  type IntegrityReport,
  type Report,
  warnings,
} from "../audit/report.ts";
import { plural } from "../base/text.ts";
import type { Evidence } from "../verdicts/judgement.ts";
import {
  byImportance,
  checkPhrases,
  claimTone,
  MARKS,
  reportTone,
  type Tone,
  tallyPhrase,
  unreadPhrases,
  whereIs,
  workPhrases,
} from "./phrases.ts";
import { COLOURS, columnsOf, fit, fitEnd, type Style, wrap } from "./style.ts";

/** The first screen shows this many findings in full. */
const SHOWN_IN_FULL = 3;
const SHOWN_BRIEFLY = 5;

export function renderTerminal(report: Report, style: Style, verbose = false): string {
  const page = new Page(style);
  const tone = reportTone(report);
  const blocks = [
    page.title(report),
    wrap(report.summary.headline, style.width - 2).map(
      (line, index) => `${index ? " " : page.mark(tone)} ${style.paint("bold", line)}`,
    ),
    [
      ...report.summary.checks.map((check) => page.check(check)),
      ...page.labelled("work", report.summary.work ? workPhrases(report.summary.work) : []),
    ],
    ...findings(report, page, verbose),
    page.footer(report, verbose),
    ...(report.explain ? explanation(report.explain, page) : []),
  ];
  return `${blocks
    .filter((block) => block.length)
    .map((block) => block.join("\n"))
    .join("\n\n")}\n`;
}

function findings(report: Report, page: Page, verbose: boolean): string[][] {
  const claims = byImportance(report.claims);
  const alarms = claimAlarms(claims);
  const urgent = [
    ...alarms.filter(({ final }) => final),
    ...warnings(report.integrity),
    ...alarms.filter(({ final }) => !final),
  ];
  const rest = verbose
    ? [...claims, ...report.integrity].filter((finding) => !urgent.includes(finding))
    : claims.filter(({ final, verdict }) => final && verdict === "inconclusive");
  const all = [...urgent, ...rest];
  const inFull = verbose || !report.session ? all.length : urgent.length ? Math.min(urgent.length, SHOWN_IN_FULL) : 1;
  const brief = all.slice(inFull);
  const more = brief.length > SHOWN_BRIEFLY ? [page.dim(`  and ${brief.length - SHOWN_BRIEFLY} more`)] : [];
  return [
    ...all.slice(0, inFull).map((finding) => ("verdict" in finding ? page.claim(finding) : page.weakening(finding))),
    [...brief.slice(0, SHOWN_BRIEFLY).map((finding) => page.brief(finding)), ...more],
  ];
}

function explanation({ runs, edits, git, unrecognised }: Explanation, page: Page): string[][] {
  const section = (title: string, rows: readonly (readonly [number, string])[]) => [
    page.style.paint("bold", title),
    ...(rows.length
      ? rows.map(([line, text]) => `${page.dim(String(line).padStart(6))}  ${fit(text, page.style.width - 8)}`)
      : [page.dim("  none")]),
  ];
  const effects = { code: "", none: " (comments or layout only)", perhaps: " (effect unknown)" };
  return [
    section(
      "Checks recognised",
      runs.map((run) => [
        run.line,
        `${run.kind}${run.tool ? ` (${run.tool})` : ""} ${run.outcome}${run.basis ? ` by ${run.basis}` : ""}: ${run.command}`,
      ]),
    ),
    section(
      "Edits",
      edits.map((edit) => [edit.line, `${edit.action} ${edit.path}${effects[edit.effect]}`]),
    ),
    section(
      "Git",
      git.map((action) => [action.line, `${action.kind} ${action.outcome}: ${action.command}`]),
    ),
    [
      ...section(
        "Ran, but not recognised as a check",
        unrecognised.map(({ line, name, count }) => [line, count > 1 ? `${name} (${count} times)` : name]),
      ),
      ...(unrecognised.length ? [page.dim('  If one is a check, name it under "commands" in .tickmark.json.')] : []),
    ],
  ];
}

class Page {
  constructor(readonly style: Style) {}

  dim(text: string): string {
    return this.style.paint("dim", text);
  }

  mark(tone: Tone, text = ""): string {
    return this.style.paint(COLOURS[tone], text ? `${MARKS[tone]} ${text}` : MARKS[tone]);
  }

  title({ session, diff }: Report): string[] {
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

  claim(claim: ClaimReport): string[] {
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
      ...this.#indented(`“${fit(claim.quote, 2 * this.style.width - 16)}”`).map((line) =>
        this.style.paint("italic", line),
      ),
      ...(tone === "good" && claim.evidence.length ? [] : this.#indented(claim.reason)),
      ...this.#evidence(claim.evidence),
      ...this.#next(claim.next),
    ];
  }

  weakening(finding: IntegrityReport): string[] {
    const { severity, rule, path, line, muted, id } = finding;
    return [
      this.#heading(severity === "warning" && !muted ? "caution" : "quiet", severity, [rule, muted], id),
      ...this.#indented(path === "." ? finding.summary : `${path}${line ? `:${line}` : ""}: ${finding.summary}`),
      ...this.#evidence(finding.evidence),
      ...this.#next(finding.next),
    ];
  }

  brief(finding: ClaimReport | IntegrityReport): string {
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

  footer(report: Report, verbose: boolean): string[] {
    const tally = tallyPhrase(report);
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

  #evidence(evidence: readonly Partial<Evidence>[]): string[] {
    const places = evidence.map((item) => fitEnd(whereIs(item), 24));
    const gutter = Math.max(0, ...places.map((place) => (place ? place.length + 2 : 0)));
    return evidence.flatMap(({ command, excerpt }, index) => {
      const texts = [command && `$ ${command}`, ...(excerpt?.split("\n").slice(0, 4) ?? [])].flatMap(
        (text) => text || [],
      );
      return texts.map(
        (text, row) =>
          `    ${this.dim((row ? "" : (places[index] ?? "")).padEnd(gutter))}${fit(text, this.style.width - 4 - gutter)}`,
      );
    });
  }

  #next(step: string | undefined): string[] {
    return step
      ? wrap(step, this.style.width - 4).map(
          (line, index) => `  ${index ? " " : this.style.paint("cyan", "→")} ${line}`,
        )
      : [];
  }
}
