import { safeText } from "../base/mask.ts";
import { plural } from "../base/text.ts";
import type { ReceiptFinding, Verification } from "../receipts/verify/result.ts";
import { findingPlace, receiptFacts, receiptHeadline } from "./receipt-phrases.ts";
import { fitEnd, type Style, wrap } from "./style.ts";
import { Page } from "./terminal-page.ts";

const MOST_SHOWN = 5;

/** One finding of each code comes before a second of any. */
function mostTelling(findings: readonly ReceiptFinding[]): ReceiptFinding[] {
  const firsts = findings.filter((one) => findings.find(({ code }) => code === one.code) === one);
  const chosen = new Set([...new Set([...firsts, ...findings])].slice(0, Math.max(MOST_SHOWN, firsts.length)));
  return findings.filter((finding) => chosen.has(finding));
}

export function renderReceipt(result: Verification, file: string, style: Style, verbose = false): string {
  const page = new Page(style);
  const { tone, text } = receiptHeadline(result);
  const shown = verbose ? result.findings : mostTelling(result.findings);
  const hidden = result.findings.length - shown.length;
  const more = hidden + result.omitted;
  return page.joined([
    [
      `${style.paint("bold", "tickmark")}  ${page.dim(`receipt · ${plural(result.n_events, "event")}`)}`,
      page.dim(fitEnd(safeText(file === "-" ? "standard input" : file), style.width)),
    ],
    page.headline(tone, text),
    receiptFacts(result, verbose).flatMap((fact) => page.labelled(fact.label, [fact.text])),
    ...shown.map((finding) => [
      `${style.paint("bold", page.mark("bad", finding.code))}  ${findingPlace(finding)}`.trimEnd(),
      ...wrap(finding.summary, style.width - 2).map((line) => `  ${line}`),
      ...page.next(finding.next),
    ]),
    more ? [page.dim(`${plural(more, "more finding")} of these kinds.${hidden ? " --verbose shows more." : ""}`)] : [],
  ]);
}
