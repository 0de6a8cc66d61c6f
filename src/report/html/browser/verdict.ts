// The top of the page: the headline, the facts and the findings, in the command's own words.
import { plural } from "../../../base/text.ts";
import type { ReceiptFinding, Verification } from "../../../receipts/verify/result.ts";
import { findingPlace, receiptFacts, receiptHeadline } from "../../receipt-phrases.ts";
import type { Tone } from "../../tone.ts";
import { type Content, html } from "../markup.ts";
import { badge, section } from "../parts.ts";
import type { BrowserVerification } from "./verifier.ts";

const UNCHECKED =
  "Not checked, so they may be forged: this browser offers no Ed25519 here. Use a current browser, with the page " +
  "on disk or behind HTTPS, or run tickmark receipt verify.";

export function headlineOf({ result, sealsUnchecked }: BrowserVerification): { tone: Tone; text: string } {
  const headline = receiptHeadline(result);
  return sealsUnchecked && headline.tone !== "bad"
    ? { tone: "caution", text: "The hashes hold, but this browser cannot check the seals." }
    : headline;
}

export function factsOf({ result, sealsUnchecked }: BrowserVerification): Content {
  const rows = receiptFacts(result, true).map(
    ({ label, text }) =>
      html`<dt>${label}</dt><dd class="${(label === "key" || label === "head") && "hash"}">${sealsUnchecked && label === "seals" ? UNCHECKED : text}</dd>`,
  );
  return html`<dl class="card facts">${rows}</dl>`;
}

/** In a broken chain the finding is on a line that is not among the events shown, so it leads nowhere. */
export function findingsOf({ findings, omitted, head_hash }: Verification): Content {
  const card = (finding: ReceiptFinding) => {
    const place = findingPlace(finding);
    return html`<article class="card stack finding bad">
      <div class="row">
        ${badge("bad", finding.code)}
        ${
          head_hash && finding.line
            ? html`<a href="#events" data-line="${finding.line}">${place}</a>`
            : html`<span class="soft">${place}</span>`
        }
      </div>
      <h3>${finding.summary}</h3>
      <p class="next">${finding.next}</p>
    </article>`;
  };
  return section("Findings", [
    ...findings.map(card),
    omitted > 0 && html`<p class="soft">${plural(omitted, "more finding")} of these kinds.</p>`,
  ]);
}
