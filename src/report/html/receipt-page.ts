// The page for a receipt. It holds no verdict: its script, which is the verifier, works that out in the browser.
import { FINDING_STYLES } from "./findings.ts";
import { asset, bundledScript, html } from "./markup.ts";
import { MAX_PAGE_MIB } from "./receipt-limit.ts";
import { renderPage } from "./shell.ts";
import { TIMELINE_STYLES } from "./timeline.ts";

const STYLES = asset`
[hidden] { display: none !important; }
.facts { display: grid; grid-template-columns: 4rem minmax(0, 1fr); gap: 0.375rem 1rem; }
.facts .hash { font: 0.8125rem/1.75 var(--mono); }
.facts dt { color: var(--soft); }
.doubt { margin-top: 0.625rem; padding: 0.625rem 1rem; border-radius: 10px; background: var(--wash); font-size: 0.875rem; }
.forms { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0.625rem; }
.forms form { align-content: start; }
.forms label { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.25rem; font-weight: 600; }
input, button, ::file-selector-button { color: inherit; font: inherit; font-weight: 400; }
input[type="text"], input[type="url"] {
  padding: 0.375rem 0.625rem; border: 1px solid var(--soft); border-radius: 6px; background: var(--paper);
  font: 0.8125rem/1.7 var(--mono);
}
::placeholder { color: var(--soft); }
button, ::file-selector-button {
  justify-self: start; padding: 0.3125rem 0.875rem; border: 1px solid var(--soft); border-radius: 6px;
  background: var(--well); cursor: pointer;
}
::file-selector-button { margin-right: 0.625rem; }
.dropping { outline: 3px dashed var(--link); outline-offset: -6px; }
.moments + button { margin: 0 1rem 1rem; }
.moment summary { position: relative; padding-right: 1.25rem; list-style: none; }
.moment summary::after { content: "+" / ""; position: absolute; top: 0; right: 0; color: var(--soft); }
.moment [open] > summary::after { content: "−" / ""; }
.moment summary::-webkit-details-marker { display: none; }
.moment summary:hover b { text-decoration: underline; }
.moment samp { margin-top: 0.375rem; padding: 0.5rem 0.75rem; border-radius: 6px; background: var(--well); }
.moment.aimed { background: var(--aim); box-shadow: inset 4px 0 var(--link); outline-offset: -2px; }
@media (max-width: 36rem) {
  .facts { grid-template-columns: minmax(0, 1fr); gap: 0; }
  .facts dd + dt { margin-top: 0.5rem; }
}
`;

const field = (label: string, id: string, type: string, placeholder: string) =>
  html`<label>${label}<input id="${id}" type="${type}" placeholder="${placeholder}" autocomplete="off" spellcheck="false"></label>`;

const DOUBT =
  "A page that someone else gave you could lie, since its verifier came with it. To be sure, open the receipt in a " +
  "page of your own, or run ";

const FORMS = html`<section>
  <h2>Check</h2>
  <div class="forms">
    <form id="against" class="card stack">
      ${field("Trusted key", "key", "text", "ed25519:…")}
      ${field("Known head", "head", "text", "sha256:…")}
      <div class="row"><button>Verify again</button><span class="soft">Ask the author for these.</span></div>
    </form>
    <form id="opener" class="card stack">
      <label>Open a file, or drop one on the page<input id="file" type="file"></label>
      ${field("Open a URL", "url", "url", "https://…")}
      <div class="row"><button>Fetch and verify</button><span class="soft">Up to ${MAX_PAGE_MIB} MiB.</span></div>
    </form>
  </div>
</section>`;

/** `program` is the browser's bundle. Base64 keeps the receipt's exact bytes, even those that are not text. */
export function renderReceiptPage(program: string, receipt?: { name: string; bytes: Buffer }): string {
  return renderPage({
    kind: "receipt",
    about: receipt?.name ?? "",
    headline: receipt ? "This receipt has not been verified yet." : "Open a receipt to verify it.",
    tone: "quiet",
    styles: [FINDING_STYLES, TIMELINE_STYLES, STYLES],
    program: bundledScript(program),
    footnote: "It sends nothing, and asks only for a URL that you give it. Receipt v0.1 is by iBitLabs.",
    body: [
      html`<noscript><p class="card">Verifying takes this page's script, and scripts are switched off.</p></noscript>
        <div id="facts"></div>
        <p class="doubt caution">${DOUBT}<code>tickmark receipt verify</code>.</p>
        <div id="findings"></div>
        ${FORMS}
        <div id="events"></div>`,
      receipt && html`<div id="receipt" hidden data-name="${receipt.name}">${receipt.bytes.toString("base64")}</div>`,
    ],
  });
}
